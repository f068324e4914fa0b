package worker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// answerTimeout is how long a worker may take to answer. Thousands of clients join in less.
const answerTimeout = 3 * time.Minute

// A Process is a running worker.
type Process struct {
	Ready Ready
	Cores int

	name    string
	cmd     *exec.Cmd
	kill    context.CancelFunc
	in      io.Writer
	answers *json.Decoder
	errors  bytes.Buffer
}

// Start runs a command as a worker, and waits until it is ready. A server gets the first
// of the cores that this process may use, and clients get all the others.
func Start(ctx context.Context, command []string, order Order) (*Process, error) {
	ctx, kill := context.WithCancel(ctx)
	p := &Process{name: order.Stack + " server", cmd: exec.CommandContext(ctx, command[0], command[1:]...), kill: kill}
	if order.Server != nil {
		p.name = order.Stack + " clients"
	}
	in, inErr := p.cmd.StdinPipe()
	out, outErr := p.cmd.StdoutPipe()
	p.in = in
	p.answers = json.NewDecoder(out)
	p.cmd.Stderr = &p.errors
	err := cmp.Or(inErr, outErr)
	if err == nil {
		p.Cores, err = startPinned(p.cmd, order.Server == nil)
	}
	if err != nil {
		kill()
		return nil, err
	}
	return p, p.ask(order, &p.Ready)
}

// Totals asks for the worker's counts.
func (p *Process) Totals() (t Totals, err error) {
	err = p.ask(nil, &t)
	return t, err
}

// Stop ends the process, and waits for it.
func (p *Process) Stop() {
	p.kill()
	_ = p.cmd.Wait() // which says that it was killed
}

// ask stops a worker that fails to answer.
func (p *Process) ask(question, answer any) error {
	defer time.AfterFunc(answerTimeout, p.kill).Stop()
	err := json.NewEncoder(p.in).Encode(question)
	if err == nil {
		err = p.answers.Decode(answer)
	}
	if err == nil {
		return nil
	}
	p.Stop()
	said, _, _ := strings.Cut(strings.TrimSpace(p.errors.String()), "\n")
	return fmt.Errorf("the %s failed: %s", p.name, cmp.Or(strings.TrimPrefix(said, "hindsight: "), err.Error()))
}

// Usage is what a process has taken from the machine, as the kernel counts it.
type Usage struct {
	At       time.Time
	CPU      time.Duration // in user and kernel code, on all threads
	Resident int           // bytes
	WakeUps  int           // how often a thread has waited, and been woken
}
