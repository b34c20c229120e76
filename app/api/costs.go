package api

import (
	"encoding/base64"

	"baton/backend/service"
)

func (a *API) Usage(request service.UsageRequest) (service.Usage, error) {
	return answer(a.svc.Usage(a.ctx, request))
}

// SaveUsage asks where to save usage as CSV. It returns the place, or "" if the person cancels.
func (a *API) SaveUsage(title string, request service.UsageRequest) (string, error) {
	return a.save(title, service.UsageFileName, func(path string) error { return a.svc.SaveUsage(a.ctx, request, path) })
}

// DownloadUsage stands in for SaveUsage where there is no window.
func (a *API) DownloadUsage(request service.UsageRequest) (Download, error) {
	data, err := a.svc.UsageCSV(a.ctx, request)
	return answer(Download{service.UsageFileName, base64.StdEncoding.EncodeToString(data)}, err)
}
