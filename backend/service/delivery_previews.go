package service

import (
	"context"

	"baton/backend/artifact"
	"baton/backend/delivery"
	"baton/backend/workspace/branch"
)

// PlanDelivery says what a delivery that waits to start would run with other options. It changes nothing.
func (s *Service) PlanDelivery(ctx context.Context, id string, options delivery.Options) (Delivery, error) {
	d, err := readDelivery(ctx, s.store.Queries(), id)
	if err == nil {
		err = s.setOptions(ctx, d, options)
	}
	if err != nil {
		return Delivery{}, err
	}
	d.Decide(false)
	return s.outlineDelivery(ctx, d), nil
}

// VetCardDrop says why a person cannot move a card to a column of the board, or returns nil.
func (s *Service) VetCardDrop(ctx context.Context, id, key, column string) error {
	s.followDeliveries(ctx)
	d, err := readDelivery(ctx, s.store.Queries(), id)
	if err != nil {
		return err
	}
	card, err := findCard(d, key)
	if err != nil {
		return err
	}
	return refusal(d.VetDrop(card, column))
}

// DeliveryChanges is the diff that landing a delivery would bring, as git has it.
func (s *Service) DeliveryChanges(ctx context.Context, id string) (artifact.Diff, error) {
	d, err := readDelivery(ctx, s.store.Queries(), id)
	if err != nil {
		return artifact.Diff{}, err
	}
	latest, err := s.idleBranch(ctx, d.Execution)
	if err != nil {
		return artifact.Diff{}, err
	}
	worktree, err := s.openBranch(latest)
	if err != nil {
		return artifact.Diff{}, err
	}
	patches, err := worktree.Patches(ctx)
	left := artifact.MaxDiffBytes
	return artifact.Diff{Files: listOf(patches, func(patch branch.Patch) artifact.FileDiff {
		file := artifact.FileDiff{Path: patch.Path, Status: artifact.Modified, Binary: !patch.Text, TooLarge: len(patch.Unified) > left}
		if !patch.Before.Exists() {
			file.Status = artifact.Added
		} else if !patch.After.Exists() {
			file.Status = artifact.Removed
		}
		if !file.TooLarge {
			file.Patch, left = patch.Unified, left-len(patch.Unified)
		}
		return file
	})}, refusal(err)
}
