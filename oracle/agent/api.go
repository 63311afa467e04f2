package agent

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// An api is the wire format of one model provider.
type api struct {
	path  string // the end of the URL's
	read  func(body gjson.Result) request
	write func(reply) []object // server-sent events
	end   string
}

var (
	anthropicAPI = api{path: "/v1/messages", read: readMessages("name"), write: writeAnthropic}
	chatAPI      = api{path: "/chat/completions", read: readMessages("function.name"), write: writeChat, end: "data: [DONE]\n\n"}
	responsesAPI = api{path: "/responses", read: readResponses, write: writeResponses}
	geminiAPI    = api{path: ":streamGenerateContent", read: readGemini, write: writeGemini}
)

// prose joins the strings in a message that a model would read.
func prose(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	var texts []string
	if value.IsObject() || value.IsArray() {
		value.ForEach(func(key, member gjson.Result) bool {
			switch key.Str {
			case "", "content", "text", "output", "error", "parts", "functionResponse", "response", "encrypted_content":
				texts = append(texts, prose(member))
			}
			return true
		})
	}
	return strings.Join(texts, "\n")
}

func readMessages(toolName string) func(gjson.Result) request {
	return func(body gjson.Result) (r request) {
		for _, t := range body.Get("tools").Array() {
			r.tools = append(r.tools, tool{name: t.Get(toolName).Str})
		}
		for _, m := range body.Get("messages").Array() {
			r.messages = append(r.messages, message{m.Get("role").Str == "assistant", prose(m)})
		}
		return r
	}
}

func writeAnthropic(r reply) []object {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}, "end_turn"
	if r.tool.name != "" {
		block = object{"type": "tool_use", "id": "toolu_" + r.id, "name": r.tool.name, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": r.text}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{
			"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": "mock", "content": []object{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func writeChat(r reply) []object {
	delta, reason := object{"role": "assistant", "content": r.text}, "stop"
	if r.tool.name != "" {
		call := object{"index": 0, "id": "call_" + r.id, "type": "function", "function": object{"name": r.tool.name, "arguments": r.text}}
		delta, reason = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	chunk := func(choice object) object {
		return object{"id": r.id, "created": 1, "model": "mock", "object": "chat.completion.chunk", "choices": []object{choice}}
	}
	last := chunk(object{"index": 0, "delta": object{}, "finish_reason": reason})
	last["usage"] = object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
	return []object{chunk(object{"index": 0, "delta": delta}), last}
}

func readResponses(body gjson.Result) (r request) {
	r.offer("", body.Get("tools"))
	for _, item := range body.Get("input").Array() {
		r.offer("", item.Get("tools"))
		own := item.Get("role").Str == "assistant" || strings.HasSuffix(item.Get("type").Str, "_call")
		r.messages = append(r.messages, message{own, prose(item)})
	}
	return r
}

func (r *request) offer(namespace string, tools gjson.Result) {
	for _, t := range tools.Array() {
		if kind, name := t.Get("type").Str, t.Get("name").Str; kind == "namespace" {
			r.offer(name, t.Get("tools"))
		} else {
			r.tools = append(r.tools, tool{namespace, name, kind == "custom"})
		}
	}
}

func writeResponses(r reply) []object {
	item := object{"type": "function_call", "call_id": "call_" + r.id, "name": r.tool.name, "arguments": r.text}
	switch {
	case r.tool.name == "":
		item = object{"type": "message", "id": "msg_" + r.id, "role": "assistant", "content": []object{{"type": "output_text", "text": r.text}}}
	case r.tool.freeform:
		item = object{"type": "custom_tool_call", "call_id": "call_" + r.id, "name": r.tool.name, "input": r.text}
	}
	if r.tool.namespace != "" {
		item["namespace"] = r.tool.namespace
	}
	return []object{
		{"type": "response.created", "response": object{"id": r.id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": r.id, "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}},
	}
}

func readGemini(body gjson.Result) (r request) {
	for _, name := range body.Get("tools.#.functionDeclarations.#.name|@flatten").Array() {
		r.tools = append(r.tools, tool{name: name.Str})
	}
	for _, m := range body.Get("contents").Array() {
		r.messages = append(r.messages, message{m.Get("role").Str == "model", prose(m)})
	}
	return r
}

func writeGemini(r reply) []object {
	part := object{"text": r.text}
	if r.tool.name != "" {
		part = object{"functionCall": object{"name": r.tool.name, "args": json.RawMessage(r.text)}}
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP", "index": 0}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}}
}
