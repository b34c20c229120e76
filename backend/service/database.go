package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"baton/backend/paths"
	"baton/backend/remedy"
	"baton/backend/store"
)

const (
	// A command that ends within backupDelay backs up only a database of at most quickBackup bytes.
	backupDelay = 3 * time.Second
	quickBackup = 4 << 20

	backupPoll   = time.Minute
	minuteFormat = "2006-01-02 15:04"
)

// DamagedError is Open's error when the database cannot be trusted. RestoreDatabase mends that.
type DamagedError struct {
	Cause  string
	Backup time.Time // of the latest; zero if there is none
}

func (e *DamagedError) Error() string { return e.Cause + " " + e.remedy() }

func (e *DamagedError) remedy() string {
	if e.Backup.IsZero() {
		return "There is no backup. Run `baton storage restore`, which keeps the damaged file and starts an empty database."
	}
	return fmt.Sprintf("Run `baton storage restore`, which keeps the damaged file and goes back to the backup of %s.", e.Backup.Format(minuteFormat))
}

// offerBackup adds the way out to the store's word of damage, and passes any other error through.
func offerBackup(dirs paths.Dirs, err error) error {
	damage, ok := errors.AsType[*store.DamagedError](err)
	if !ok {
		return err
	}
	offer := &DamagedError{Cause: damage.Error() + "."}
	if backups := store.Backups(dirs.Data); len(backups) > 0 {
		offer.Backup = backups[0].At
	}
	return offer
}

// RestoredDatabase is what RestoreDatabase did.
type RestoredDatabase struct {
	Kept   string     `json:"kept"`   // the folder that now holds the damaged file
	Backup *time.Time `json:"backup"` // when the backup was made; null if there was no sound one
}

// RestoreDatabase sets a damaged database aside, and goes back to the latest sound backup or to an empty one.
func RestoreDatabase(ctx context.Context, dirs paths.Dirs) (RestoredDatabase, error) {
	kept, from, err := store.Restore(ctx, dirs.Data)
	if errors.Is(err, store.ErrSound) || errors.Is(err, store.ErrInUse) {
		err = refusal(err)
	}
	restored := RestoredDatabase{Kept: kept}
	if !from.IsZero() {
		restored.Backup = &from
	}
	return restored, err
}

// keepBackups tries again after any error. The next Open reports damage, and Doctor the latest backup's age.
func (s *Service) keepBackups(ctx context.Context) {
	select {
	case <-time.After(backupDelay):
		_ = s.store.BackUp(ctx)
		every(ctx, backupPoll, func() { _ = s.store.BackUp(ctx) })
	case <-ctx.Done():
	}
}

func (s *Service) backUpIfQuick(ctx context.Context) {
	if size, _ := s.store.Size(); size <= quickBackup {
		_ = s.store.BackUp(ctx) // as in keepBackups
	}
}

func (s *Service) examineDatabase(ctx context.Context) Finding {
	if err := offerBackup(s.options.Dirs, s.store.Check(ctx)); err != nil {
		return databaseFinding(err)
	}
	detail := "It passes SQLite's integrity check."
	if backups := store.Backups(s.options.Dirs.Data); len(backups) > 0 {
		detail = fmt.Sprintf("It passes SQLite's integrity check. The latest backup is from %s.", backups[0].At.Format(minuteFormat))
	}
	return Finding{"database", findingOK, detail, ""}
}

func databaseFinding(err error) Finding {
	if damage, ok := errors.AsType[*DamagedError](err); ok {
		return Finding{"database", findingMissing, damage.Cause, damage.remedy()}
	}
	return Finding{"database", findingMissing, remedy.Add(err.Error()), ""}
}

// DiagnoseUnopened is Doctor for when Open has failed.
func DiagnoseUnopened(dirs paths.Dirs, err error) Diagnosis {
	return Diagnosis{Findings: []Finding{databaseFinding(err)}, Dirs: dirs}
}
