package cli

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/browse"
	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/web"
	"litscope/indexer"
)

func init() { register(serveCommand) }

// serverHeap is the size from which the server collects its garbage early rather than grow.
const serverHeap = 256 << 20

func serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "serve [flags] [FOLDER]",
		Short: "Browse the tests in a web browser",
		Long: `Serve pages to search and read the tests in FOLDER, with their findings and their last runs.
OpenGrok's links and its search API work too. Nothing runs or changes through the server.
It has no log-in: to share it, put it behind a proxy and give that address as --url.`,
		Example: `  litscope serve mlir/test
  litscope serve --url https://tests.example.org/source`,
		Args: atMostOne,
	}
	addFormat(command)
	listen := command.Flags().String("listen", "127.0.0.1:7117", "the `address` to listen on; port 0 picks a free one")
	public := command.Flags().String("url", "", "the `URL` at which a proxy offers these pages")
	timeout := duration(30 * time.Second)
	command.Flags().Var(&timeout, "timeout", "how long one query may take, in seconds or like 2m")
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		config := web.Config{Timeout: time.Duration(timeout), Warn: func(err error) { lookup.Warn(command, err) }}
		if timeout <= 0 {
			return lookup.Usage(command, "--timeout must be more than 0")
		}
		if *public != "" {
			if config.Public, err = web.ParsePublic(*public); err != nil {
				return lookup.Usage(command, "--url: %v", err)
			}
		}
		listener, err := net.Listen("tcp", *listen)
		if err != nil {
			return fmt.Errorf("%w; choose another address with --listen", err)
		}
		defer listener.Close()
		if config.Site, err = openSite(command, append(args, ".")[0]); err != nil {
			return err
		}
		if config.AnyHost = config.Public == nil && !listener.Addr().(*net.TCPAddr).IP.IsLoopback(); config.AnyHost {
			config.Warn(fmt.Errorf("anyone who can reach %s can read these files", listener.Addr()))
		}
		ctx, release := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer release()
		address := &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/"}
		if config.Public != nil {
			address = address.JoinPath(config.Public.Path, "/")
		}
		served := fields{"folder": config.Site.Dir, "url": fmt.Sprint(address)}
		announce(command, served, "serving %s at %s (Ctrl-C stops)", config.Site.Dir, address)
		return web.Serve(ctx, listener, web.New(config))
	}
	return command
}

// openSite brings the indexes up to date, that of text: too, so that no visitor waits for them.
func openSite(command *cobra.Command, folder string) (*browse.Site, error) {
	dir, err := lookup.WorkingFolder()
	if err != nil {
		return nil, err
	}
	c, inside, err := indexer.Locate(dir, folder)
	if err != nil {
		return nil, err
	} else if _, err := c.Stat(inside); err == nil {
		return nil, lookup.Usage(command, "%s is a file; name a folder", folder)
	}
	site := &browse.Site{Dir: c.Abs(inside), Options: lookup.Options(command), Request: fullRequest()}
	if view, err := indexer.Update(command.Context(), c, site.Options); err != nil {
		site.Options.Warn(fmt.Errorf("reading the files instead of an index: %w", err))
	} else {
		view.Index.Close()
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(serverHeap)
	}
	site.Request.RankLimit = 100
	visit, err := site.Open(command.Context())
	if err != nil {
		return nil, err
	}
	defer visit.Close()
	debug.FreeOSMemory()
	if _, err := visit.CountFiles(command.Context(), browse.Search{Query: "text:test"}); err != nil {
		site.Options.Warn(err) // all else still works
	}
	site.Options.Progress = nil
	return site, nil
}
