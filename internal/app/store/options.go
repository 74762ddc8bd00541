package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// This file has the options of libpq, and so of psql, that pgx would send to the server as settings.

// idleOptions change nothing that lode needs: one server takes its writes, and it has its own limit on silence.
var idleOptions = []string{"gsslib", "gssdelegation", "sslcompression", "sslkeylogfile", "load_balance_hosts", "tcp_user_timeout"}

// unmetOptions ask for a safeguard that pgx lacks, unless they have one of the values listed.
var unmetOptions = map[string][]string{
	"gssencmode": {"disable", "prefer"}, "requiressl": {"0"}, "requirepeer": nil, "sslcrl": nil, "sslcrldir": nil,
}

var tlsVersions = map[string]uint16{"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13}

// withOption returns an address in which an option has another value. The last one counts.
func withOption(address, name, value string) string {
	place, options, _ := strings.Cut(address, "?")
	return place + "?" + strings.TrimPrefix(strings.TrimSuffix(options, "&")+"&", "&") + name + "=" + url.QueryEscape(value)
}

// take removes an option from those that go to the server.
func take(config *pgx.ConnConfig, name string) string {
	value := config.RuntimeParams[name]
	delete(config.RuntimeParams, name)
	return value
}

func applyOptions(config *pgx.ConnConfig) error {
	for _, name := range idleOptions {
		take(config, name)
	}
	for name, met := range unmetOptions {
		if value := take(config, name); value != "" && !slices.Contains(met, value) {
			return fmt.Errorf("lode cannot do what the option %s asks for; leave it out, and use sslmode=verify-full", name)
		}
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 10*time.Second)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], take(config, "fallback_application_name"), "lode")
	config.RuntimeParams["client_encoding"] = "UTF8"
	return cmp.Or(applyKeepalives(config), applyTLSVersions(config), applyHostAddresses(config))
}

func applyKeepalives(config *pgx.ConnConfig) error {
	numbers := map[string]int{"keepalives": 1}
	for _, name := range []string{"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"} {
		if value := take(config, name); value != "" {
			number, err := strconv.ParseUint(value, 10, 31)
			if err != nil {
				return fmt.Errorf("the option %s takes a whole number", name)
			}
			numbers[name] = int(number)
		}
	}
	dialer := net.Dialer{KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable: numbers["keepalives"] != 0, Count: numbers["keepalives_count"],
		Idle: time.Duration(numbers["keepalives_idle"]) * time.Second, Interval: time.Duration(numbers["keepalives_interval"]) * time.Second,
	}}
	config.DialFunc = dialer.DialContext
	return nil
}

// targets lists each host, once for each way of connecting to it.
func targets(config *pgx.ConnConfig) []*pgconn.FallbackConfig {
	return append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}}, config.Fallbacks...)
}

func applyTLSVersions(config *pgx.ConnConfig) error {
	lowest, knownLowest := tlsVersions[strings.ToLower(take(config, "ssl_min_protocol_version"))]
	highest, knownHighest := tlsVersions[strings.ToLower(take(config, "ssl_max_protocol_version"))]
	if !knownLowest || !knownHighest {
		return errors.New("the options ssl_min_protocol_version and ssl_max_protocol_version take TLSv1 to TLSv1.3")
	}
	for _, target := range targets(config) {
		if target.TLSConfig != nil {
			target.TLSConfig.MinVersion, target.TLSConfig.MaxVersion = lowest, highest
		}
	}
	return nil
}

// hostAddresses returns the option hostaddr: where each host is, whose name then serves for TLS and ~/.pgpass alone.
func hostAddresses(config *pgx.ConnConfig) string {
	return cmp.Or(config.RuntimeParams["hostaddr"], os.Getenv("PGHOSTADDR"))
}

func applyHostAddresses(config *pgx.ConnConfig) error {
	listed := hostAddresses(config)
	if take(config, "hostaddr"); listed == "" {
		return nil
	}
	hosts := slices.CompactFunc(targets(config), func(a, b *pgconn.FallbackConfig) bool { return a.Host == b.Host && a.Port == b.Port })
	addresses, known := strings.Split(listed, ","), map[string][]string{}
	if len(addresses) != len(hosts) {
		return fmt.Errorf("the option hostaddr has %d addresses for %d hosts", len(addresses), len(hosts))
	}
	for i, address := range addresses {
		if address == "" {
			continue
		}
		if _, err := netip.ParseAddr(address); err != nil {
			return errors.New("the option hostaddr takes numeric addresses")
		}
		known[hosts[i].Host] = append(known[hosts[i].Host], address)
	}
	lookUp := config.LookupFunc
	config.LookupFunc = func(ctx context.Context, host string) ([]string, error) {
		if addresses := known[host]; addresses != nil {
			return addresses, nil
		}
		return lookUp(ctx, host)
	}
	return nil
}
