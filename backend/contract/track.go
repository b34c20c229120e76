package contract

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// summaryHeaders name the columns that say best what a defect is, the best first.
var summaryHeaders = []string{"summary", "title", "description", "condition", "actual", "标题", "描述", "实际行为", "实际"}

// Tracked is a defect as it was last reported.
type Tracked struct {
	workflow.Defect
	Row []Cell `json:"row"`
}

// Cell is what a defect's row says in one column.
type Cell struct {
	Column string `json:"column"`
	Text   string `json:"text"`
}

// Summary is the cell that says best what is wrong.
func (t Tracked) Summary() string {
	for _, header := range summaryHeaders {
		if at := slices.IndexFunc(t.Row, func(c Cell) bool { return strings.HasPrefix(plain(c.Column), header) }); at >= 0 {
			return t.Row[at].Text
		}
	}
	return slices.MaxFunc(append([]Cell{{Text: t.ID}}, t.Row...), func(a, b Cell) int { return len(a.Text) - len(b.Text) }).Text
}

// TrackedIn reads the artifact that track_defects gives. Nothing else holds any defect.
func TrackedIn(artifact *workflow.Artifact) (tracked []Tracked) {
	if artifact == nil || json.Unmarshal([]byte(artifact.Text), &tracked) != nil {
		return nil
	}
	return tracked
}

func (c columns) details(cells []string) []Cell {
	row := []Cell{}
	for i, text := range cells {
		if i != c.id && i != c.severity && !slices.Contains(c.statuses, i) && !isBlank(text) {
			row = append(row, Cell{strings.TrimSpace(c.names[i]), strings.ReplaceAll(strings.TrimSpace(text), `\|`, "|")})
		}
	}
	return row
}

// track joins a report to the earlier ones. A defect closes only where a row says so.
func track(earlier []Tracked, r *report) (workflow.Artifact, []string) {
	all, index, listed := append([]Tracked{}, earlier...), map[string]int{}, map[int]bool{}
	for at, defect := range earlier {
		index[strings.ToLower(defect.ID)] = at
	}
	for i, defect := range r.defects {
		now := Tracked{defect, r.rows[i]}
		at, known := index[strings.ToLower(defect.ID)]
		switch {
		case !known:
			at, index[strings.ToLower(defect.ID)] = len(all), len(all)
			all = append(all, now)
		case listed[at]:
			r.refuse("gives the ID %s to two defects. Give each its own.", excerpt(defect.ID))
		case all[at].Blocks() && now.Open && !now.Blocks():
			r.refuse("lowers %s from %s to P3. A defect keeps blocking until it is closed.", excerpt(defect.ID), all[at].Severity)
		default:
			if now.ID = all[at].ID; !now.Open && len(now.Row) < len(all[at].Row) {
				now.Row = all[at].Row // a closing row often says no more than that
			}
			all[at] = now
		}
		listed[at] = true
	}
	var omitted []string
	for at, defect := range earlier {
		if defect.Blocks() && !listed[at] {
			omitted = append(omitted, defect.ID)
		}
	}
	if len(omitted) > 0 {
		r.refuse("leaves out %s, which an earlier round left open. Check each again, and list it under the same ID as Open or Fixed.",
			fmt.Sprintf("%.400s", strings.Join(omitted, ", ")))
	}
	text, _ := json.Marshal(all) //nolint:errchkjson // it is only text
	return workflow.Artifact{Name: workflow.DefectsName, Kind: workflow.KindJSON, Text: string(text)}, r.problems
}
