// Subject has two if statements for a test to plant faults in.
package main

func main() {
	if n := len("a"); n > 0 || n < 0 {
		print("a")
	}
	if len("b") == 1 {
		print("b")
	}
}
