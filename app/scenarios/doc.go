// Package scenarios holds no code, only tests of what goes wrong in real use: crashes, rival
// processes, runaway agents and failing providers. They run the real command, on real SQLite, real
// child processes and the real DSH. Only the model is scripted.
package scenarios
