package service

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"baton/backend/store/db"
	"baton/backend/task"
	"baton/backend/workspace"
)

const (
	wholeArchive = "all"

	cardsPerQuery = 1000
)

// resolve gives the request's folder its one name, or refuses the request.
func (r *BoardRequest) resolve() (err error) {
	if r.Limit < 0 {
		return refuse("The limit must be 0 or more.")
	}
	if r.Dir != "" {
		r.Dir, err = workspace.Resolve(r.Dir)
	}
	return refusal(err)
}

// Board lists the cards that match, with the counts for every filter.
func (s *Service) Board(ctx context.Context, request BoardRequest) (board Board, err error) {
	if err := request.resolve(); err != nil {
		return board, err
	}
	projects, err := s.refreshBoard(ctx, request.Dir)
	if err != nil {
		return board, err
	}
	words, longest := searchWords(request.Text)
	query := db.BoardRowsParams{Word: longest}
	err = s.store.Read(ctx, func(q *db.Queries) error {
		var rows []db.BoardRowsRow
		for _, query.Project = range projects {
			some, err := q.BoardRows(ctx, query)
			if err != nil {
				return err
			}
			rows = append(rows, some...)
		}
		rows = slices.DeleteFunc(rows, func(row db.BoardRowsRow) bool { return !holdsAll(row.Words, words) })
		var shown []int64
		board, shown = tally(rows, request)
		board.Cards, err = readCards(ctx, q, shown)
		return err
	})
	return board, err
}

// searchable is a text without the differences of case, width and composition that a search ignores.
func searchable(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

// searchWords splits a search. The database looks for the longest word, which is likely to be the rarest.
func searchWords(text string) (words []string, longest string) {
	words = strings.Fields(searchable(text))
	return words, slices.MaxFunc(append([]string{""}, words...), func(a, b string) int { return len(a) - len(b) })
}

func holdsAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// refreshBoard catches up with executions and folders, and returns the projects that dir stands for.
// A process that stays scans in the background.
func (s *Service) refreshBoard(ctx context.Context, dir string) (projects []string, err error) {
	projects = []string{dir}
	if dir == "" {
		if projects, err = s.taskProjects(ctx); err != nil {
			return nil, err
		}
	}
	for _, project := range projects {
		if _, scanned := s.scanned.Load(project); !scanned || !s.options.Resident {
			// Among many projects, one that is unreadable keeps its cards as they were.
			if err := s.scanTasks(ctx, project); err != nil && dir != "" {
				return nil, err
			}
		}
	}
	return projects, s.followTasks(ctx)
}

// tally counts the rows, and picks those to show.
func tally(rows []db.BoardRowsRow, request BoardRequest) (board Board, shown []int64) {
	slices.SortFunc(rows, func(a, b db.BoardRowsRow) int {
		return cmp.Or(cmp.Compare(b.UpdatedAt, a.UpdatedAt), cmp.Compare(b.Seq, a.Seq))
	})
	board.Types, board.Months = map[string]int{}, []BoardMonth{}
	cells, months := map[BoardCell]int{}, map[string]int{}
	for _, row := range rows {
		inView := row.Archive == request.Archive || request.Archive == wholeArchive && row.Archive != ""
		ofType, wanted := request.Type == "" || row.Type == request.Type, row.Needs || !request.NeedsYou
		if ofType && wanted && row.Archive != "" {
			months[row.Archive]++
		}
		if inView && wanted {
			board.Types[row.Type]++
		}
		if inView && ofType && row.Needs {
			board.NeedsYou++
		}
		if cell := (BoardCell{Type: row.Type, Column: row.Place}); inView && ofType && wanted {
			if cells[cell]++; request.Limit == 0 || cells[cell] <= request.Limit {
				shown = append(shown, row.Seq)
			}
		}
	}
	board.Cells = countedCells(cells)
	for _, month := range slices.Backward(slices.Sorted(maps.Keys(months))) {
		board.Months = append(board.Months, BoardMonth{month, months[month]})
	}
	return board, shown
}

func countedCells(counts map[BoardCell]int) []BoardCell {
	cells := []BoardCell{}
	for cell, count := range counts {
		cells = append(cells, BoardCell{cell.Type, cell.Column, count})
	}
	slices.SortFunc(cells, func(a, b BoardCell) int {
		return cmp.Or(strings.Compare(a.Type, b.Type), slices.Index(task.Columns, a.Column)-slices.Index(task.Columns, b.Column))
	})
	return cells
}

func readCards(ctx context.Context, q *db.Queries, seqs []int64) ([]task.Card, error) {
	cards := make([]task.Card, 0, len(seqs))
	for some := range slices.Chunk(seqs, cardsPerQuery) {
		stored, err := q.TaskCards(ctx, some)
		for i := 0; i < len(stored) && err == nil; i++ {
			cards = append(cards, task.Card{})
			err = json.Unmarshal(stored[i], &cards[len(cards)-1])
		}
		if err != nil {
			return nil, err
		}
	}
	return cards, nil
}
