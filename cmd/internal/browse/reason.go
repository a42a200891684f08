package browse

import (
	"context"
	"strings"

	"litscope/store/results"
	"litscope/validate/explain"
	"litscope/validate/suite"
)

// A Reason says in one line why a test failed.
type Reason struct {
	Status results.Status
	Quote  string // the first directive that fails, or the error of a tool
	Text   string
}

// Reason returns nil unless a test's last run failed and is current.
func (v *Visit) Reason(ctx context.Context, path string) (*Reason, error) {
	kept, err := suite.Load(v.Corpus, path)
	if kept == nil || kept.State != suite.Fail {
		return nil, err
	}
	reason := &Reason{Status: kept.Result.Status}
	account := explain.NewAccount(path, kept.Result).WithChecks(ctx, v.Corpus, nil)
	if account == nil {
		return reason, nil
	}
	account.Cause.Error = strings.ReplaceAll(account.Cause.Error, v.Corpus.Abs(path)+":", "line ")
	account = fromRoot(account, kept.Root)
	reason.Text, reason.Quote = account.Message(), account.Cause.Error
	check := account.Check()
	if check != nil {
		reason.Quote = check.Directive.Text
	}
	return reason, nil
}

// AddReasons says why the first few of the failing tests in a folder itself fail.
func (v *Visit) AddReasons(ctx context.Context, folder *Folder, limit int) (err error) {
	for i := 0; i < len(folder.Entries) && limit > 0 && err == nil; i++ {
		entry := &folder.Entries[i]
		if !entry.IsFolder && entry.Fail > 0 {
			entry.Reason, err = v.Reason(ctx, entry.Path)
			limit--
		}
	}
	return err
}
