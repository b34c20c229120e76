// Package task owns what a task is: its track, its checklist, the gates between its columns, and
// the task.json that it shares with dsh-trellis. It schedules nothing. A track is a workflow, and a
// task's stage, steps and evidence are read from the record of its execution, never from a file
// that an agent could write.
package task
