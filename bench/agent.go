package main

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An agent is a client of litscope mcp.
type agent struct{ *mcp.ClientSession }

func (b *bench) startAgent(flags ...string) agent {
	transport := &mcp.CommandTransport{Command: b.command(append([]string{"litscope", "mcp"}, flags...))}
	client := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil)
	return agent{must(client.Connect(context.Background(), transport, nil))}
}

func (a agent) call(tool string, arguments map[string]any) {
	reply := must(a.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: arguments}))
	if reply.IsError {
		panic(fmt.Errorf("%s of %v: %s", tool, arguments, must(reply.Content[0].MarshalJSON())))
	}
}
