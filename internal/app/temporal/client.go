package temporal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc"

	"github.com/lode/lode"
)

const (
	// callPatience is how long the SDK may retry a call before lode says what it is waiting for.
	callPatience = 5 * time.Second
	retryPause   = time.Second
)

var errRefused = errors.New("refuses the credentials")

// Client talks to one namespace of a Temporal server. Its methods wait for a server that is down.
type Client struct {
	// Address is the server's HOST:PORT.
	Address string

	temporal client.Client
	contact  *contact
}

// NewClient does not connect yet. The namespace, TLS, the API key and, if it is empty, the address
// come from Temporal's own variables and configuration file. notice is given lines for a person.
func NewClient(address string, notice func(string)) (*Client, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, &lode.InputError{Path: []string{"Temporal's configuration"}, Reason: err.Error()}
	}
	options.HostPort = cmp.Or(address, options.HostPort)
	_, port, _ := net.SplitHostPort(options.HostPort)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, &lode.InputError{Path: []string{"--temporal"}, Reason: fmt.Sprintf("expected the server's HOST:PORT, such as localhost:7233, not %q", options.HostPort)}
	}
	options.Logger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	contact := &contact{address: options.HostPort, notice: notice}
	if options.Credentials != nil {
		contact.readKey()
		options.Credentials = client.NewAPIKeyDynamicCredentials(contact.apiKey)
	}
	options.ConnectionOptions.DialOptions = []grpc.DialOption{grpc.WithChainUnaryInterceptor(contact.watch)}
	connection, err := client.NewLazyClient(options)
	return &Client{Address: options.HostPort, temporal: connection, contact: contact}, err
}

// Close ends the connection.
func (c *Client) Close() { c.temporal.Close() }

// persist repeats a call until the server answers it.
func (c *Client) persist(ctx context.Context, call func(context.Context) error) error {
	for {
		brief, cancel := context.WithTimeout(ctx, callPatience)
		err := call(brief)
		cancel()
		if ctx.Err() != nil && err != nil {
			return ctx.Err()
		}
		if !isPassing(err) {
			return c.explain(err)
		}
		c.contact.announce(away, err.Error())
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(retryPause):
		return nil
	}
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

func isPassing(err error) bool {
	return is[*serviceerror.Unavailable](err) || is[*serviceerror.DeadlineExceeded](err) || is[*serviceerror.ResourceExhausted](err) ||
		is[*serviceerror.Canceled](err) || errors.Is(err, context.DeadlineExceeded)
}

func (c *Client) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case is[*serviceerror.NamespaceNotFound](err):
		return &lode.InputError{Path: []string{"TEMPORAL_NAMESPACE"}, Reason: err.Error()}
	case isRefusal(err):
		return fmt.Errorf("the Temporal server at %s %w (%s); see TEMPORAL_API_KEY, or temporal.toml", c.Address, errRefused, serviceerror.ToStatus(err).Message())
	default:
		return fmt.Errorf("the Temporal server at %s: %w", c.Address, err)
	}
}
