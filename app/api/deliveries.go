package api

import (
	"baton/backend/artifact"
	"baton/backend/delivery"
	"baton/backend/service"
)

// Deliver triages a requirement, and starts it unless a person must be asked first.
func (a *API) Deliver(request service.DeliverRequest) (service.Delivery, error) {
	return answer(a.svc.Deliver(a.ctx, request))
}

// StartDelivery answers the review of a delivery that waits to start, and returns its execution.
func (a *API) StartDelivery(review string, options delivery.Options) (string, error) {
	return answer(a.svc.StartDelivery(a.ctx, review, options))
}

// PlanDelivery says what a delivery that waits to start would run with other options.
func (a *API) PlanDelivery(id string, options delivery.Options) (service.Delivery, error) {
	return answer(a.svc.PlanDelivery(a.ctx, id, options))
}

// DeliveryChanges is the diff that landing a delivery would bring.
func (a *API) DeliveryChanges(id string) (artifact.Diff, error) {
	return answer(a.svc.DeliveryChanges(a.ctx, id))
}

// VetCardDrop fails with the reason why a person cannot move a card to a column, if there is one.
func (a *API) VetCardDrop(id, card, column string) error {
	return failure(a.svc.VetCardDrop(a.ctx, id, card, column))
}

// Delivery returns a delivery in full.
func (a *API) Delivery(id string) (service.Delivery, error) {
	return answer(a.svc.Delivery(a.ctx, id))
}

// DeliveryBoard lists the cards of deliveries that match.
func (a *API) DeliveryBoard(request service.BoardRequest) (service.DeliveryBoard, error) {
	return answer(a.svc.DeliveryBoard(a.ctx, request))
}

// ChangeCard moves one of a delivery's cards, or names an assignee.
func (a *API) ChangeCard(change service.CardChange) (service.Delivery, error) {
	return answer(a.svc.ChangeCard(a.ctx, change))
}

// DeleteDelivery removes a delivery with its cards and its executions.
func (a *API) DeleteDelivery(id string) error {
	return failure(a.svc.DeleteDelivery(a.ctx, id))
}

// DeliverySettings returns how a project's deliveries run.
func (a *API) DeliverySettings(dir string) (service.DeliverySettings, error) {
	return answer(a.svc.DeliverySettings(a.ctx, dir))
}

// SaveDeliverySettings replaces a project's check, team and folder.
func (a *API) SaveDeliverySettings(dir string, settings service.DeliverySettings) (service.DeliverySettings, error) {
	return answer(a.svc.SaveDeliverySettings(a.ctx, dir, settings))
}

// AdaptTier gives a project a workflow of its own for a tier, and returns its id.
func (a *API) AdaptTier(dir, tier string) (string, error) {
	return answer(a.svc.AdaptTier(a.ctx, dir, tier, ""))
}

// ResetTier has a project's deliveries of one tier run the built-in workflow again.
func (a *API) ResetTier(dir, tier string) error {
	return failure(a.svc.ResetTier(a.ctx, dir, tier))
}
