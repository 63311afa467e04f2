package replay

// The driver for opencode's database is linked here, and not by package
// transcript, so that no other program pays for its start-up.
import _ "modernc.org/sqlite"
