package syscall

import (
	"internal/host"
	"unsafe"
)

// Go's version runs Go code in the child, where the machine must not run. This one describes the child to a native.
func forkAndExecInChild1(path *byte, arguments, environment []*byte, root, folder *byte, attr *ProcAttr, sys *SysProcAttr, report int) (pid uintptr, pidfd int32, errno Errno, goAhead [2]int, locked bool) {
	child := host.Child{
		Path: path, Root: root, Folder: folder, Arguments: arguments, Environment: environment,
		Files: attr.Files, Report: report, FileLimit: inheritedFileLimit(),
		CloneFlags: sys.Cloneflags, UnshareFlags: sys.Unshareflags,
		UsesCgroup: sys.UseCgroupFD, Cgroup: sys.CgroupFD,
		AwaitsGoAhead: sys.UidMappings != nil || sys.GidMappings != nil, AllowsSetGroups: sys.GidMappingsEnableSetgroups,
		StartsSession: sys.Setsid, SetsProcessGroup: sys.Setpgid || sys.Foreground, ProcessGroup: sys.Pgid,
		TakesForeground: sys.Foreground, LeavesTerminal: sys.Noctty, TakesTerminal: sys.Setctty, Terminal: sys.Ctty,
		AmbientCapabilities: sys.AmbientCaps, ParentDeathSignal: int(sys.Pdeathsig), IsTraced: sys.Ptrace,
	}
	if sys.PidFD != nil {
		child.CloneFlags |= CLONE_PIDFD
	}
	if sys.Unshareflags&CLONE_NEWUSER != 0 {
		child.UserMap, child.GroupMap = formatIDMappings(sys.UidMappings), formatIDMappings(sys.GidMappings)
	}
	if who := sys.Credential; who != nil {
		isDenied := sys.GidMappings != nil && !sys.GidMappingsEnableSetgroups
		child.SetsUser, child.User, child.Group = true, who.Uid, who.Gid
		child.SetsGroups, child.Groups = !who.NoSetGroups && (!isDenied || len(who.Groups) > 0), who.Groups
	}
	pidfd = -1
	if child.AwaitsGoAhead {
		if err := forkExecPipe(child.GoAhead[:]); err != nil {
			return 0, pidfd, err.(Errno), goAhead, false
		}
	}
	pid, errno = splitResult(host.Start(&child, &pidfd))
	if errno != 0 && child.AwaitsGoAhead {
		Close(child.GoAhead[0])
		Close(child.GoAhead[1])
	}
	return pid, pidfd, errno, child.GoAhead, false
}

// inheritedFileLimit returns the limit from before this package raised it, unless it has been changed since.
func inheritedFileLimit() *[2]uint64 {
	var now Rlimit
	first := origRlimitNofile.Load()
	if first == nil || Getrlimit(RLIMIT_NOFILE, &now) == nil && now != (Rlimit{Cur: first.Max - 1, Max: first.Max}) {
		return nil
	}
	return (*[2]uint64)(unsafe.Pointer(first))
}

func runtime_AfterFork() {}

func doCheckClonePidfd(pidfd *int32) (pid uintptr, errno Errno) {
	return splitResult(host.ProbePidfd(pidfd))
}
