package main
func plot(string, []outcome) error {return nil}
