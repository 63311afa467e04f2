// The shgate plugin for opencode, written by `shgate init`.
// opencode has no command hooks, so this runs the gate before each shell call.
import { spawn } from "node:child_process"

const command = "shgate hook"
const timeout = 30_000

// Resolves to the reason for a denial, or to "" if the command may run. A gate
// that is missing, dies or takes too long denies.
function ask(payload) {
  return new Promise((resolve) => {
    const gate = spawn("/bin/sh", ["-c", `exec ${command}`], {
      stdio: ["pipe", "ignore", "pipe"],
      timeout,
      killSignal: "SIGKILL",
    })
    let said = ""
    const failed = (how) => resolve(`shgate: the gate failed (${how}), so the command was not run. ${said}`.trim())
    gate.stderr.setEncoding("utf8").on("data", (text) => (said += text))
    gate.stdin.on("error", () => {}) // an early exit is reported on close
    gate.on("error", (error) => failed(error.message))
    gate.on("close", (code, signal) => {
      if (code === 0) resolve("")
      else if (code === 2 && said.trim()) resolve(said.trim())
      else failed(signal ?? `exit ${code}`)
    })
    gate.stdin.end(JSON.stringify(payload))
  })
}

export const Shgate = async ({ directory }) => ({
  "tool.execute.before": async (input, output) => {
    if (input.tool !== "bash") return
    const reason = await ask({
      hook_event_name: "tool.execute.before",
      session_id: input.sessionID,
      cwd: directory,
      tool_name: input.tool,
      tool_input: output.args,
    })
    if (reason) throw new Error(reason)
  },
})
