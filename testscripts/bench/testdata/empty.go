// Empty is the baseline: the least that a Go program can cost.
package main

func main() {}
