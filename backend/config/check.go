package config

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"baton/backend/delivery"
	"baton/backend/projectdocs"
)

type refuser func(key, format string, args ...any)

// check returns what is wrong with the values. lines says where each dotted key was written.
func (c Config) check(lines map[string]int) []Problem {
	var problems []Problem
	refuse := func(key, format string, args ...any) {
		parent := key[:max(strings.LastIndexByte(key, '.'), 0)]
		problems = append(problems, Problem{cmp.Or(lines[key], lines[parent]), key + " " + fmt.Sprintf(format, args...)})
	}
	if len(c.Agents) > maxNamed || len(c.Teams) > maxNamed {
		return []Problem{{Message: fmt.Sprintf("there may be at most %d agents and %[1]d teams; remove some", maxNamed)}}
	}
	names := slices.Sorted(maps.Keys(c.Agents))
	known := slices.Compact(slices.Sorted(slices.Values(append([]string{builtInAgent}, names...))))
	if c.DefaultAgent != "" && !slices.Contains(known, c.DefaultAgent) {
		refuse("default_agent", "is %q, which is not under agents; %s", c.DefaultAgent, hint(c.DefaultAgent, known))
	}
	for _, name := range names {
		if name == "" || name != strings.TrimSpace(name) {
			refuse("agents", "holds the name %q; a name cannot be empty or have blanks around it", name)
		}
		c.Agents[name].check("agents."+name, refuse)
	}
	c.checkGuards(refuse)
	c.checkTeams(known, refuse)
	if c.Budgets.Execution < 0 {
		refuse("budgets.execution", "must be a number of tokens, or 0 for the default")
	}
	if c.Budgets.Visit < 0 {
		refuse("budgets.visit", "must be a number of tokens, or 0 for the default")
	}
	if size := c.Documents.FileKB; size < 0 || size > projectdocs.MaxFileKB {
		refuse("documents.file_kb", "must be from 1 to %d, or 0 for the default", projectdocs.MaxFileKB)
	}
	if size := c.Documents.TotalKB; size < 0 || size > projectdocs.MaxTotalKB {
		refuse("documents.total_kb", "must be from 1 to %d, or 0 for the default", projectdocs.MaxTotalKB)
	}
	if c.Retention.Days < 0 || c.Retention.Days > 36500 {
		refuse("retention.days", "must be from 1 to 36500, or 0 to keep executions however old")
	}
	if c.Retention.Executions < 0 {
		refuse("retention.executions", "must be 1 or more, or 0 to keep executions however many")
	}
	for _, model := range slices.Sorted(maps.Keys(c.Prices)) {
		price := reflect.ValueOf(c.Prices[model])
		for i, key := range keysOf(price.Type()) {
			if amount := price.Field(i).Float(); amount < 0 || math.IsNaN(amount) || math.IsInf(amount, 0) {
				refuse("prices."+model+"."+key, "must be zero or more, per million tokens")
			}
		}
	}
	return problems
}

func (a Agent) check(key string, refuse refuser) {
	kinds := []string{KindDSH, KindACP}
	switch {
	case a.Kind == "":
		refuse(key, "needs a kind: dsh or acp")
	case !slices.Contains(kinds, a.Kind):
		refuse(key+".kind", "is %q; %s", a.Kind, hint(a.Kind, kinds))
	case a.Kind == KindACP && a.URL != "":
		refuse(key+".url", "is only for kind dsh; give an ACP agent a command")
	case a.Kind == KindACP && len(a.Command) == 0:
		refuse(key, "needs a command, such as [qwen, --acp]")
	case a.URL != "" && len(a.Command) > 0:
		refuse(key, "has both a command and a url; keep the command to start a host, or the url to join one")
	case len(a.Command) > 0 && strings.TrimSpace(a.Command[0]) == "":
		refuse(key+".command", "must begin with a program")
	case a.URL != "":
		if address, err := url.Parse(a.URL); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			refuse(key+".url", "must be an address such as http://127.0.0.1:3080")
		}
	}
}

func (c Config) checkGuards(refuse refuser) {
	guards := reflect.ValueOf(c.Guards)
	for i, key := range keysOf(guards.Type()) {
		allowed, value := guards.Type().Field(i).Tag.Get("range"), guards.Field(i).Int()
		var least, most int64
		if _, err := fmt.Sscanf(allowed, "%d to %d", &least, &most); err != nil || value < least || value > most {
			refuse("guards."+key, "is %d, but must be from %s", value, allowed)
		}
	}
	if c.Guards.RemindFailures >= c.Guards.StopFailures && c.Guards.StopFailures > 1 {
		refuse("guards.remind_failures", "must be less than stop_failures, which is %d", c.Guards.StopFailures)
	}
}

func (c Config) checkTeams(agents []string, refuse refuser) {
	for _, name := range slices.Sorted(maps.Keys(c.Teams)) {
		team, key := c.Teams[name], "teams."+name
		if name == "" || name != strings.TrimSpace(name) {
			refuse("teams", "holds the name %q; a name cannot be empty or have blanks around it", name)
		}
		for _, stage := range team.Stages {
			if !slices.Contains(delivery.Stages, strings.ToLower(stage)) {
				refuse(key+".stages", "holds %q; %s", stage, hint(stage, delivery.Stages))
			}
		}
		seen := map[string]bool{}
		for _, role := range slices.Sorted(maps.Keys(team.Roles)) {
			switch lower, agent := strings.ToLower(role), team.Roles[role].Agent; {
			case !slices.Contains(delivery.Roles, lower):
				refuse(key+".roles."+role, "is not a role; %s", hint(role, delivery.Roles))
			case seen[lower]:
				refuse(key+".roles."+role, "is there twice; keep one")
			case agent != "" && !slices.Contains(agents, agent):
				refuse(key+".roles."+role+".agent", "is %q, which is not under agents; %s", agent, hint(agent, agents))
			}
			seen[strings.ToLower(role)] = true
		}
	}
}
