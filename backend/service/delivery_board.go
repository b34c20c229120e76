package service

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"baton/backend/delivery"
	"baton/backend/store/db"
)

// DeliveryBoard lists the cards of deliveries that match. Of the request it reads Dir, Type (a lane), Text, NeedsYou and Limit.
func (s *Service) DeliveryBoard(ctx context.Context, request BoardRequest) (board DeliveryBoard, err error) {
	if err := request.resolve(); err != nil {
		return board, err
	}
	s.followDeliveries(ctx)
	err = s.store.Read(ctx, func(q *db.Queries) (err error) {
		board, err = readDeliveryBoard(ctx, q, request)
		return err
	})
	return board, err
}

func readDeliveryBoard(ctx context.Context, q *db.Queries, request BoardRequest) (DeliveryBoard, error) {
	board := DeliveryBoard{Cards: []delivery.Card{}, Types: map[string]int{}}
	tallies, err := q.CardTallies(ctx, request.Dir)
	if err != nil {
		return board, err
	}
	counts, newest := map[BoardCell]int{}, map[BoardCell][]db.TalliedCardsRow{}
	for _, tally := range tallies {
		if request.NeedsYou && !tally.Needs {
			continue
		}
		rows, count, err := matchingCards(ctx, q, tally, request)
		if err != nil {
			return board, err
		}
		if count == 0 {
			continue
		}
		if board.Types[tally.Lane] += count; request.Type != "" && tally.Lane != request.Type {
			continue
		}
		if tally.Needs {
			board.NeedsYou += count
		}
		cell := BoardCell{Type: tally.Lane, Column: tally.Place}
		counts[cell] += count
		newest[cell] = append(newest[cell], rows...)
	}
	board.Cells = countedCells(counts)
	for _, cell := range slices.SortedFunc(maps.Keys(newest), func(a, b BoardCell) int {
		return cmp.Or(strings.Compare(b.Type, a.Type), strings.Compare(b.Column, a.Column))
	}) {
		rows := newest[cell]
		slices.SortStableFunc(rows, func(a, b db.TalliedCardsRow) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
		for _, row := range rows[:min(len(rows), cmp.Or(request.Limit, len(rows)))] {
			var card delivery.Card
			stored, err := q.DeliveryCard(ctx, row.ID)
			if err := cmp.Or(err, json.Unmarshal(stored, &card)); err != nil {
				return board, err
			}
			board.Cards = append(board.Cards, card)
		}
	}
	return board, nil
}

// matchingCards counts those of a tally that match, and returns at least as many of the newest as a cell shows.
// Only a search has to look at them all.
func matchingCards(ctx context.Context, q *db.Queries, tally db.CardTally, request BoardRequest) ([]db.TalliedCardsRow, int, error) {
	words, longest := searchWords(request.Text)
	query := db.TalliedCardsParams{Project: tally.Project, Lane: tally.Lane, Place: tally.Place, Needs: tally.Needs, Word: longest, Limit: tally.Cards}
	if len(words) == 0 {
		query.Limit = cmp.Or(int64(request.Limit), tally.Cards)
		rows, err := q.TalliedCards(ctx, query)
		return rows, int(tally.Cards), err
	}
	rows, err := q.TalliedCards(ctx, query)
	rows = slices.DeleteFunc(rows, func(row db.TalliedCardsRow) bool { return !holdsAll(row.Words, words) })
	return rows, len(rows), err
}
