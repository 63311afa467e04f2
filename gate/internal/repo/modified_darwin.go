package repo

import "syscall"

func modified(stat *syscall.Stat_t) int64 { return stat.Mtimespec.Nano() }
