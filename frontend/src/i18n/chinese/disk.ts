/** The faults of a disk and of the database. A remedy follows another message, so these come first. */
export const disk: [string, string][] = [
  [
    "%sThe disk is full. Free some space and try again; what Baton had recorded is safe.",
    "$1磁盘已满。请释放空间后重试；Baton 已记录的内容不受影响。",
  ],
  [
    "%sThe disk is read-only. Make it writable and try again; what Baton had recorded is safe.",
    "$1磁盘为只读。请设为可写后重试；Baton 已记录的内容不受影响。",
  ],
  [
    "%sBaton's database is damaged. Close Baton and run `baton storage restore`, which keeps the damaged file and goes back to the latest backup.",
    "$1Baton 的数据库已损坏。请关闭 Baton 并运行 `baton storage restore`，它会保留损坏的文件并恢复到最近的备份。",
  ],
  [
    "Run `baton storage restore`, which keeps the damaged file and goes back to the backup of %s.",
    "请运行 `baton storage restore`，它会保留损坏的文件并恢复到 $1 的备份。",
  ],
  [
    "There is no backup. Run `baton storage restore`, which keeps the damaged file and starts an empty database.",
    "没有备份。请运行 `baton storage restore`，它会保留损坏的文件并新建空数据库。",
  ],
  ["It passes SQLite's integrity check.", "已通过 SQLite 完整性检查。"],
  [
    "It passes SQLite's integrity check. The latest backup is from %s.",
    "已通过 SQLite 完整性检查。最近的备份时间为 $1。",
  ],
];
