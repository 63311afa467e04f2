// The shgate plugin for opencode, written by `shgate init`.
// opencode has no command hooks, so this runs the gate before each call of the
// shell, a file tool or an MCP server.
import { spawn } from "node:child_process"

const command = "shgate hook"
const timeout = 30_000

// Resolves to what the gate says of a call that may go on, and else rejects. A
// gate that is missing, dies or takes too long denies.
function ask(payload) {
  return new Promise((resolve, reject) => {
    const gate = spawn("/bin/sh", ["-c", command], { cwd: payload.cwd, stdio: ["pipe", "ignore", "pipe"] })
    let said = ""
    const failed = (how) => reject(new Error(`shgate: the gate failed (${how}), so the call was not made. ${said}`.trim()))
    const timer = setTimeout(() => {
      gate.kill("SIGKILL")
      failed("no answer in time")
    }, timeout)
    gate.stderr.setEncoding("utf8").on("data", (text) => (said += text))
    gate.stdin.on("error", () => {}) // an early exit is reported on close
    gate.on("error", (error) => failed(error.message))
    gate.on("close", (code, signal) => {
      clearTimeout(timer)
      if (code === 0) resolve(said.trim())
      else if (code === 2 && said.trim()) reject(new Error(said.trim()))
      else failed(signal ?? `exit ${code}`)
    })
    gate.stdin.end(JSON.stringify(payload))
  })
}

const guarded = ["bash", "write", "edit", "multiedit", "patch", "apply_patch"]

export const Shgate = async ({ directory }) => {
  let servers = []
  const notes = new Map()
  return {
    config: async (config) => {
      // A tool is named SERVER_TOOL, so the longest name that fits is its server's.
      servers = Object.keys(config.mcp ?? {})
        .map((name) => name.replace(/[^\w-]/g, "_"))
        .sort((a, b) => b.length - a.length)
    },
    "tool.execute.before": async (input, output) => {
      const server = guarded.includes(input.tool) ? "" : servers.find((name) => input.tool.startsWith(`${name}_`))
      if (server === undefined) return
      const note = await ask({
        hook_event_name: "tool.execute.before",
        session_id: input.sessionID,
        tool_use_id: input.callID,
        cwd: directory,
        project_dir: directory,
        tool_name: input.tool,
        tool_input: output.args,
        mcp_context: server ? { server_name: server, tool_name: input.tool.slice(server.length + 1) } : undefined,
      })
      if (note) notes.set(input.callID, note)
    },
    "tool.execute.after": async (input, output) => {
      const note = notes.get(input.callID)
      notes.delete(input.callID)
      if (note && typeof output?.output === "string") output.output += `\n${note}`
    },
  }
}
