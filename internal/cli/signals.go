package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// onSignal calls handle on an interrupt, with the status that a shell would report, until stop is called.
func onSignal(handle func(exitStatus), more ...os.Signal) (stop func()) {
	signals := make(chan os.Signal, 1)
	for _, s := range append(more, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP) {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	go func() {
		if s, ok := <-signals; ok {
			handle(exitStatus(128 + int(s.(syscall.Signal))))
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// removeOnSignal makes an interrupt remove a file or folder before it ends the process.
func removeOnSignal(path string) (stop func()) {
	return onSignal(func(status exitStatus) {
		os.RemoveAll(path)
		os.Exit(int(status))
	})
}

// cancelOnSignal returns a context that an interrupt or a closed pipe cancels, with the exit status as its cause.
func cancelOnSignal() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	return ctx, onSignal(func(status exitStatus) { cancel(status) }, syscall.SIGPIPE)
}
