package service

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"baton/backend/delivery"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workspace"
)

// DeliverySettings returns how a project's deliveries run.
func (s *Service) DeliverySettings(ctx context.Context, dir string) (DeliverySettings, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return DeliverySettings{}, refusal(err)
	}
	s.followDeliveries(ctx) // a person may just have confirmed the check
	settings, err := readDeliverySettings(ctx, s.store.Queries(), dir)
	teams, unread := s.teams(ctx)
	settings.Suggested, settings.Teams = delivery.SuggestCheck(os.DirFS(dir)), slices.Sorted(maps.Keys(teams))
	return settings, cmp.Or(err, unread)
}

func readDeliverySettings(ctx context.Context, q *db.Queries, project string) (DeliverySettings, error) {
	settings := DeliverySettings{Team: delivery.DefaultTeam, Folder: delivery.DefaultRoot, Tiers: map[string]string{}}
	stored, err := q.DeliverySettings(ctx, project)
	if err == nil {
		err = json.Unmarshal(stored, &settings)
	}
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return settings, err
	}
	for _, tier := range delivery.Tiers {
		// A tier of the project's own may have been deleted since.
		if owner, err := q.Workflow(ctx, settings.Tiers[tier]); err != nil || !owner.Saved {
			settings.Tiers[tier] = delivery.Template(tier)
		}
	}
	return settings, nil
}

func changeDeliverySettings(ctx context.Context, q *db.Queries, project string, change func(*DeliverySettings)) error {
	settings, err := readDeliverySettings(ctx, q, project)
	if err != nil {
		return err
	}
	change(&settings)
	stored, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	return q.PutDeliverySettings(ctx, db.PutDeliverySettingsParams{Project: project, Settings: stored})
}

// SaveDeliverySettings replaces a project's check, team and folder. Only a person may: it approves the check.
func (s *Service) SaveDeliverySettings(ctx context.Context, dir string, wanted DeliverySettings) (DeliverySettings, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return DeliverySettings{}, refusal(err)
	}
	wanted.Team = cmp.Or(wanted.Team, delivery.DefaultTeam)
	if _, err := s.team(ctx, wanted.Team); err != nil {
		return DeliverySettings{}, err
	}
	folder, err := workflow.Paths([]any{cmp.Or(wanted.Folder, delivery.DefaultRoot)})
	if err != nil || folder[0] == "." || strings.EqualFold(strings.Split(folder[0], "/")[0], ".git") {
		return DeliverySettings{}, refuse("The folder for documents must be one inside the project, such as %s.", delivery.DefaultRoot)
	}
	err = s.store.Write(ctx, func(q *db.Queries) error {
		return changeDeliverySettings(ctx, q, dir, func(settings *DeliverySettings) {
			settings.Check, settings.Team, settings.Folder = strings.TrimSpace(wanted.Check), wanted.Team, folder[0]
		})
	})
	if err != nil {
		return DeliverySettings{}, err
	}
	return s.DeliverySettings(ctx, dir)
}

func (s *Service) teams(ctx context.Context) (map[string]delivery.Team, error) {
	settings, err := s.Settings(ctx)
	teams := map[string]delivery.Team{delivery.DefaultTeam: {}}
	maps.Copy(teams, settings.Teams)
	return teams, err
}

func (s *Service) team(ctx context.Context, name string) (delivery.Team, error) {
	teams, err := s.teams(ctx)
	team, known := teams[name]
	if names := slices.Sorted(maps.Keys(teams)); err == nil && !known {
		err = refuse("There is no team %q.%s The teams are: %s.", name, didYouMean(name, names), strings.Join(names, ", "))
	}
	return team, err
}

func tierNamed(name string) (string, error) {
	tier := strings.ToLower(strings.TrimSpace(name))
	if !slices.Contains(delivery.Tiers, tier) {
		return "", refuse("%q is not a tier.%s Use %s.", name, didYouMean(tier, delivery.Tiers), strings.Join(delivery.Tiers, ", "))
	}
	return tier, nil
}

// AdaptTier gives a project a saved workflow of its own for a tier, and returns its id. That is a copy
// of from or, with none, of the tier as it is. Like a track, it is kept where no agent's edit reaches.
func (s *Service) AdaptTier(ctx context.Context, dir, tier, from string) (string, error) {
	return s.changeTier(ctx, dir, tier, func(project, tier, current string) (string, error) {
		if from == "" && current != delivery.Template(tier) {
			return current, nil
		}
		o, err := s.openRunnable(ctx, cmp.Or(from, current), 0)
		if err != nil {
			return "", err
		}
		if at := slices.IndexFunc(delivery.Required, func(id string) bool { return o.flow.Node(id) == nil }); at >= 0 {
			return "", refuse("A tier needs a node named %s. Start from %s.", delivery.Required[at], delivery.Template(tier))
		}
		for _, name := range slices.Sorted(maps.Keys(new(delivery.Delivery).Inputs(delivery.Team{}, ""))) {
			if !slices.ContainsFunc(o.flow.Inputs, func(input *workflow.RunInput) bool { return input.Name == name }) {
				return "", refuse("A tier needs a run input named %s. Start from %s.", name, delivery.Template(tier))
			}
		}
		return s.saveCopy(ctx, o, "tier:"+project+"/"+tier)
	})
}

// ResetTier has a project's deliveries of one tier run the built-in workflow again.
func (s *Service) ResetTier(ctx context.Context, dir, tier string) error {
	_, err := s.changeTier(ctx, dir, tier, func(_, tier, _ string) (string, error) { return delivery.Template(tier), nil })
	return err
}

func (s *Service) changeTier(ctx context.Context, dir, tier string, pick func(project, tier, current string) (string, error)) (string, error) {
	tier, err := tierNamed(tier)
	if err != nil {
		return "", err
	}
	if dir, err = workspace.Resolve(dir); err != nil {
		return "", refusal(err)
	}
	settings, err := readDeliverySettings(ctx, s.store.Queries(), dir)
	if err != nil {
		return "", err
	}
	ref, err := pick(dir, tier, settings.Tiers[tier])
	if err != nil {
		return "", err
	}
	return ref, s.store.Write(ctx, func(q *db.Queries) error {
		return changeDeliverySettings(ctx, q, dir, func(settings *DeliverySettings) { settings.Tiers[tier] = ref })
	})
}
