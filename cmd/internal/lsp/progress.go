package lsp

import (
	"time"

	"go.lsp.dev/protocol"
)

// A progress shows a job in the editor, from its first report on.
type progress struct {
	*server
	token, title string
	asked, shown bool
	percent      uint32
}

func (p *progress) begin(percent *uint32) {
	if p.asked = true; !p.editor.progress {
		return
	}
	select {
	case err := <-p.client.call(protocol.MethodWindowWorkDoneProgressCreate, encode(&protocol.WorkDoneProgressCreateParams{Token: protocol.String(p.token)})):
		p.shown = err == nil
	case <-p.ctx.Done():
	case <-time.After(5 * time.Second): // the job matters more
	}
	p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: p.title, Percentage: percent})
}

func (p *progress) report(done, total int64) {
	if !p.asked {
		p.begin(new(uint32(0)))
	}
	if percent := uint32(100 * done / max(total, 1)); percent > p.percent {
		p.percent = percent
		p.send(&protocol.WorkDoneProgressReport{Kind: "report", Percentage: &percent})
	}
}

func (p *progress) end() { p.send(&protocol.WorkDoneProgressEnd{Kind: "end"}) }

func (p *progress) send(value any) {
	if p.shown {
		p.client.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: protocol.String(p.token), Value: encode(value)})
	}
}
