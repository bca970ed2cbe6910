package main

import (
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"
)

// A task is one unit of work that is ready to be done again and again.
type task struct {
	// run does the work. It is timed, so it reports only failures that cost nothing to see.
	run func() error
	// check judges the last answer in full. It runs after each turn, and is not timed.
	check func() error
	// counter, if there is one, counts something that run causes.
	counter *counter
}

// A counter counts events such as statements, which are reported for each unit of work.
type counter struct {
	what string
	atomic.Int64
}

// A contestant is one way to do a row's work.
type contestant struct {
	name string
	// prepare is called only if -only picks the contestant, since some take seconds.
	prepare func() task
	// prepareInvalid, if set, gives a task whose input breaks a rule. Its run must
	// return errRefused, so that nobody wins by leaving out the validation.
	prepareInvalid func() task
}

// errRefused is matched by the error of a request that was refused for its arguments.
var errRefused = errors.New("the arguments were refused")

// ready returns the contestant's task, once the contestant has shown that it validates.
func (c contestant) ready() (task, error) {
	if c.prepareInvalid != nil {
		err := c.prepareInvalid().run()
		if err == nil {
			return task{}, errors.New("an input that breaks a rule was accepted")
		}
		if !errors.Is(err, errRefused) {
			return task{}, fmt.Errorf("an input that breaks a rule failed for another reason: %w", err)
		}
	}
	return c.prepare(), nil
}

// returning makes a task of a function whose result must equal want.
func returning[Out any](want Out, call func() (Out, error)) task {
	var last Out
	return task{
		run: func() (err error) {
			last, err = call()
			return err
		},
		check: func() error { return sameAnswer(last, want) },
	}
}

func sameAnswer[Out any](got, want Out) error {
	if reflect.DeepEqual(got, want) {
		return nil
	}
	return fmt.Errorf("wrong answer: got %.300s, want %.300s", fmt.Sprint(got), fmt.Sprint(want))
}
