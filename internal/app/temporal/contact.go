package temporal

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/contrib/envconfig"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// trouble is why calls to the server fail.
type trouble int

const (
	noTrouble trouble = iota
	away
	refused
)

// contact tells the user when the server is lost and when it is back. It watches every call,
// as the SDK repeats its polls and heartbeats without a word.
type contact struct {
	address string
	notice  func(string)
	answers atomic.Int64

	mutex sync.Mutex
	key   string
	// failing is when the calls began to fail, or zero.
	failing   time.Time
	announced trouble
}

func isRefusal(err error) bool {
	code := serviceerror.ToStatus(err).Code()
	return code == codes.Unauthenticated || code == codes.PermissionDenied
}

// watch is a [grpc.UnaryClientInterceptor].
func (c *contact) watch(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	began := time.Now()
	err := invoke(ctx, method, request, reply, conn, options...)
	switch answer := status.Convert(err); {
	case isRefusal(err):
		if c.readKey(); c.hasLasted() {
			c.announce(refused, answer.Message())
		}
	case answer.Code() == codes.Unavailable:
		if c.hasLasted() {
			c.announce(away, answer.Message())
		}
	case answer.Code() == codes.OK, answer.Code() == codes.NotFound:
		c.answers.Add(1)
		c.reached(began)
	}
	return err
}

// hasLasted notes a failure, and reports whether calls have been failing for long enough to say so.
func (c *contact) hasLasted() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.failing.IsZero() {
		c.failing = time.Now()
	}
	return time.Since(c.failing) >= callPatience
}

func (c *contact) announce(trouble trouble, cause string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch trouble {
	case c.announced:
	case away:
		c.notice(fmt.Sprintf("waiting for the Temporal server at %s: %s", c.address, cause))
	default:
		c.notice(fmt.Sprintf("the Temporal server at %s refuses the credentials (%s); no new trial starts until it takes them. "+
			"lode reads the api_key in temporal.toml at each try; after any other change, start it again", c.address, cause))
	}
	c.announced = trouble
}

// reached notes an answer. One to a long poll from before the trouble proves nothing.
func (c *contact) reached(asked time.Time) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if asked.Before(c.failing) {
		return
	}
	if c.announced != noTrouble {
		c.notice("reached Temporal")
	}
	c.failing, c.announced = time.Time{}, noTrouble
}

// readKey keeps the old key while the file is being replaced.
func (c *contact) readKey() {
	if profile, err := envconfig.LoadClientConfigProfile(envconfig.LoadClientConfigProfileOptions{}); err == nil && profile.APIKey != "" {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.key = profile.APIKey
	}
}

func (c *contact) apiKey(context.Context) (string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.key, nil
}
