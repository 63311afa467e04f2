// Command shgate-replay feeds the commands that agents really ran through a gate.
package main

import "github.com/shgate/shgate/replay"

func main() { replay.Main() }
