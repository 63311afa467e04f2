package action

import (
	"cmp"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

const apiOptions table = `allow-escape-sequences cache= F,field= H,header= hostname= i,include input= q,jq=
	X,method= paginate p,preview= f,raw-field= silent slurp t,template= verbose`

// A requester is a call to gh api.
type requester struct {
	call.Call
	branch func() call.Word // the current one
}

// api reads gh api.
func api(c requester, args []call.Arg) []Action {
	parsed, ok := parseGH(apiOptions, args)
	if !ok {
		return nil
	}
	// gh takes one operand, so with more the call works only if its holes are empty.
	if again := emptied(args); again != nil && len(parsed.knownOperands()) > 1 {
		parsed, ok = parseGH(apiOptions, again)
		if !ok {
			return nil
		}
	}
	return send(c, parsed)
}

func send(c requester, parsed *cmdline) []Action {
	method := call.Word(strings.ToUpper(string(parsed.value("method"))))
	// No other text beside a method makes one. After -X and a hole, "=" is the flag's.
	if bare := strings.TrimPrefix(method.Bare(), "="); call.OneOf(bare, "GET POST PUT PATCH DELETE") {
		method = call.Word(bare)
	}
	if !parsed.on("method") && parsed.on("field", "raw-field", "input") {
		method = "POST"
	}
	if method == "" || method == "GET" || len(parsed.operands) == 0 {
		return nil
	}
	// There is one endpoint. Other operands are unknown words or the values of
	// foreign flags, and those match no route.
	endpoints := parsed.knownOperands()
	moreFlags := parsed.vague && len(parsed.operands) > 1
	body, ok := requestBody(c, parsed)
	if !ok {
		return nil
	}
	body.open = body.open || moreFlags && !parsed.on("input")
	if len(endpoints) == 0 {
		return unknownEndpoint(body)
	}
	var actions []Action
	for _, endpoint := range endpoints[:min(len(endpoints), maxEndpoints)] {
		actions = append(actions, request(method, c.fillPlaceholders(endpoint), body, parsed.on("input"))...)
	}
	if !method.Known() {
		return doubt(actions, "the request's method")
	}
	return actions
}

// maxEndpoints bounds the operands tried as the endpoint.
const maxEndpoints = 8

func request(method, endpoint call.Word, body *value, verbatim bool) []Action {
	path := segments(endpoint)
	if len(path) == 0 || path[len(path)-1].Bare() != "graphql" || len(path) > 2 {
		addQuery(body, endpoint)
		return rest(method, path, body)
	}
	if !method.Covers("POST") {
		return nil
	}
	// For this spelling alone, gh makes variables of the other fields.
	if endpoint.Bare() == "graphql" && !verbatim {
		return graphQL(body, body)
	}
	variables := body.get("variables")
	if text := variables.word(); text != "" {
		variables = parseJSON(text)
	}
	return graphQL(body, variables)
}

// addQuery takes an approval or a force from the URL's query too. GitHub does
// not say that it ignores them there.
func addQuery(body *value, endpoint call.Word) {
	_, query, _ := strings.Cut(string(endpoint), "?")
	for param := range strings.SplitSeq(query, "&") {
		if key, text, _ := cut(call.Word(param), "="); (key == "event" || key == "force") && body.field(string(key)) == nil {
			body.set(key, scalar(text))
		}
	}
}

// unknownEndpoint goes by the body, which may give reason to think a request guarded.
func unknownEndpoint(body *value) []Action {
	actions := graphQL(body, body)
	if verdict(body.field("event")) == yes {
		actions = append(actions, does(JudgePR)...)
	}
	return doubt(actions, "the request's endpoint")
}

// requestBody returns what gh sends: the --input file, or else the fields. It
// fails on a field that gh rejects.
func requestBody(c requester, parsed *cmdline) (*value, bool) {
	body := new(value)
	for _, kind := range [...]string{"raw-field", "field"} {
		for _, field := range parsed.values(kind) {
			key, text, ok := cut(field, "=")
			switch {
			case ok && kind == "field":
				body.setField(key, typedField(c, text))
			case ok || strings.HasSuffix(string(key), "[]"):
				body.setField(key, scalar(text))
			case !key.Known():
				body.open = true
			default:
				return nil, false
			}
		}
	}
	if name := parsed.value("input"); name != "" {
		body = cmp.Or(parseJSON(readRequest(c.Call, name)), new(value))
	}
	return body, true
}

// readRequest reads a file of a request. Where a hole only stands beside a
// whole name, as in "$x"body.json, that name counts.
func readRequest(c call.Call, name call.Word) call.Word {
	if whole := call.Word(strings.Trim(string(name), call.Hole)); whole != "" && !hasPrefix(name, call.Hole+"/") {
		name = whole
	}
	return read(c, name)
}

func typedField(c requester, text call.Word) *value {
	switch {
	case text == "null":
		return nil
	case hasPrefix(text, "@"):
		return scalar(readRequest(c.Call, text[1:]))
	}
	return scalar(c.fillPlaceholders(text))
}

// fillPlaceholders replaces the names that gh fills in from the repository, each
// written as {name} or :name.
func (c requester) fillPlaceholders(w call.Word) call.Word {
	var out strings.Builder
	for {
		i := strings.IndexAny(string(w), "{:")
		if i < 0 {
			return call.Word(out.String()) + w
		}
		opener, rest := w[i], w[i+1:]
		after := call.Word(strings.TrimLeft(string(rest), wordBytes))
		name := rest[:len(rest)-len(after)]
		if !call.OneOf(string(name), "owner repo branch") || opener == '{' && !hasPrefix(after, "}") {
			out.WriteString(string(w[:i+1]))
			w = rest
			continue
		}
		filled := call.Unknown
		if name == "branch" {
			filled = c.branch()
		}
		if opener == '{' {
			after = after[1:]
		}
		out.WriteString(string(w[:i] + filled))
		w = after
	}
}

const wordBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// segments returns an endpoint's path below the root of the API.
func segments(endpoint call.Word) []call.Word {
	text := string(endpoint)
	if end := strings.IndexAny(text, "?#"); end >= 0 {
		text = text[:end]
	}
	if _, rest, isURL := strings.Cut(text, "://"); isURL {
		_, text, _ = strings.Cut(rest, "/")
		text = strings.TrimPrefix(strings.TrimPrefix(text, "api/"), "v3/") // GitHub Enterprise
	}
	var path []call.Word
	for segment := range strings.SplitSeq(strings.NewReplacer("%2F", "/", "%2f", "/").Replace(text), "/") {
		if segment != "" {
			path = append(path, call.Word(segment))
		}
	}
	switch {
	case len(path) > 1 && path[0].Bare() == "repositories": // by id, which stands for owner and name
		return append([]call.Word{"repos", "id"}, path[1:]...)
	case len(path) > 1 && opaque(path[0]) && path[1] == "repos":
		return path[1:]
	}
	return path
}
