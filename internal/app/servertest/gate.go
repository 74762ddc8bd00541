package servertest

import (
	"context"
	"net"
	"slices"
	"sync/atomic"
	"testing"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// Gate asks for an API key on behalf of Temporal's development server, which asks for none.
type Gate struct {
	// Address is its HOST:PORT.
	Address string

	key atomic.Pointer[string]
}

// Guard puts a gate before a Temporal server until the end of the test.
func (s *Server) Guard(t testing.TB, key string) *Gate {
	t.Helper()
	upstream, err := grpc.NewClient(s.Address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(t, err)
	proxy, err := client.NewWorkflowServiceProxyServer(client.WorkflowServiceProxyOptions{Client: workflowservice.NewWorkflowServiceClient(upstream)})
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	gate := &Gate{Address: listener.Addr().String()}
	gate.Expect(key)
	server := grpc.NewServer(grpc.UnaryInterceptor(gate.admit))
	workflowservice.RegisterWorkflowServiceServer(server, proxy)
	go func() { _ = server.Serve(listener) }() // It ends with Stop.
	t.Cleanup(func() {
		server.Stop()
		check(t, upstream.Close())
	})
	return gate
}

// Expect makes the gate take another key, and no other.
func (g *Gate) Expect(key string) { g.key.Store(&key) }

func (g *Gate) admit(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	if !slices.Contains(metadata.ValueFromIncomingContext(ctx, "authorization"), "Bearer "+*g.key.Load()) {
		return nil, status.Error(codes.PermissionDenied, "Request unauthorized.")
	}
	return handle(ctx, request)
}
