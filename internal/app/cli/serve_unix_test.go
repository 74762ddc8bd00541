//go:build unix

package cli

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestServeWithTLSAndAToken(t *testing.T) {
	const token = "0123456789abcdef"
	// It lends its certificate for 127.0.0.1, and a client that trusts it.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	folder, pair := t.TempDir(), lender.TLS.Certificates[0]
	for name, block := range map[string]*pem.Block{
		"cert.pem": {Type: "CERTIFICATE", Bytes: pair.Certificate[0]},
		"key.pem":  {Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))},
	} {
		if err := os.WriteFile(filepath.Join(folder, name), pem.EncodeToMemory(block), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	server := exec.CommandContext(t.Context(), "lode", "serve", "--db", "new.db", "--listen", "127.0.0.1:0", "--tls-cert", "cert.pem", "--tls-key", "key.pem", "--json")
	server.Dir, server.Env = folder, append(os.Environ(), "LODE_TOKEN="+token, "GORACE=atexit_sleep_ms=0")
	output := must(server.StdoutPipe())
	var announced struct{ URL string }
	if err := server.Start(); err != nil {
		t.Fatal(err)
	} else if err := json.NewDecoder(output).Decode(&announced); err != nil {
		t.Fatal(err)
	}
	for given, want := range map[string]int{token: http.StatusOK, "wrong": http.StatusUnauthorized} {
		request := must(http.NewRequest(http.MethodGet, announced.URL+"/v1/studies", nil))
		request.Header.Set("Authorization", "Bearer "+given)
		if response := must(lender.Client().Do(request)); response.Body.Close() != nil || response.StatusCode != want || response.TLS == nil {
			t.Errorf("the token %q got %s", given, response.Status)
		}
	}
	if err := server.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := server.Wait(); server.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("it ended with %v", err)
	}
}
