package secret

import "strings"

// issuers holds the prefixes that services give their tokens.
var issuers = [...]string{
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "gldt-", "glrt-", "glptt-", "ATATT", "ATBB",
	"sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "hf_", "gsk_", "xai-", "pplx-", "r8_",
	"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-", "AKIA", "ASIA", "AIza", "GOCSPX-", "ya29.",
	"npm_", "pypi-", "rubygems_", "dckr_pat_", "dop_v1_", "doo_v1_", "shpat_", "shpss_", "SG.", "hvs.", "dp.pt.",
	"lin_api_", "ntn_", "sntrys_", "sntryu_", "glsa_", "sbp_", "nfp_", "tskey-", "AGE-SECRET-KEY-",
	"eyJ", // the opening of a JSON Web Token
}

// minToken is the fewest characters that any issuer puts after its prefix.
const minToken = 16

// token finds a token of a known issuer that starts in the word text[start:end].
func token(text string, start, end int) span {
	// The rest of a token is in the same word, unless its prefix has a dot.
	if end-start < minToken && (end-start > len("ya29") || !strings.HasPrefix(text[end:], ".")) {
		return span{}
	}
	for i := start; i < end; i++ {
		if !opensWord(text, i) {
			continue
		}
		for _, prefix := range &issuers {
			if text[i] == prefix[0] && strings.HasPrefix(text[i:], prefix) && isRandom(text[i+len(prefix):]) {
				dotted := prefix == "eyJ" || strings.HasSuffix(prefix, ".")
				return span{start: i, end: i + run(text[i:], func(c byte) bool { return inWord(c) || dotted && c == '.' })}
			}
		}
	}
	return span{}
}

// opensWord reports whether text[i] follows punctuation, or an escape such as
// \n or %20.
func opensWord(text string, i int) bool {
	return i == 0 || !isAlnum(text[i-1]) || i > 1 && text[i-2] == '\\' || i > 2 && text[i-3] == '%'
}

// isRandom tells the body of a token from words, as in npm_config_registry_url.
func isRandom(s string) bool {
	s = s[:min(len(s), 4*minToken)]
	s = s[:run(s, func(c byte) bool { return inWord(c) || c == '.' })]
	if len(s) < minToken {
		return false
	}
	if run(s, isAlnum) >= minToken {
		return true
	}
	return strings.ContainsAny(s, "0123456789") && (strings.ToLower(s) != s || run(s, isDigit) >= 8)
}

// privateKey finds the body of an armoured private key that opens at text[start].
func privateKey(text string, start int) span {
	label, ok := strings.CutPrefix(text[start:], "-----BEGIN ")
	if !ok {
		return span{}
	}
	label, _, ok = strings.Cut(label[:min(len(label), 64)], "-----")
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	start += len("-----BEGIN -----") + len(label)
	body, _, _ := strings.Cut(text[start:], "-----END ")
	return span{start: start, end: start + len(body)}
}

// webhooks holds the starts of URLs whose remainder is a credential.
var webhooks = [...]string{
	"hooks.slack.com/services/", "hooks.slack.com/workflows/", "discord.com/api/webhooks/",
	"discordapp.com/api/webhooks/", "api.telegram.org/bot",
}

// urlSecret finds the credentials of a URL whose "://" ends at text[start].
func urlSecret(text string, start int) span {
	const ends = " \t\r\n\"'`<>"
	rest := text[start:]
	for _, hook := range &webhooks {
		if path, ok := strings.CutPrefix(rest, hook); ok {
			return span{start: start + len(hook), end: start + len(hook) + until(path, ends)}
		}
	}
	authority := rest[:until(rest, ends+"/")]
	at := strings.LastIndexByte(authority, '@')
	if _, port, ok := strings.Cut(authority, ":"); at < 0 && ok && port != "" && isAlnum(port[0]) && run(port, isDigit) < len(port) {
		// That is no port, so it may be a password with a slash in it.
		if n := len(authority) + until(rest[len(authority):], ends+":@"); strings.HasPrefix(rest[n:], "@") {
			at = n
		}
	}
	if at < 0 {
		return span{}
	}
	for part := range strings.SplitSeq(rest[:at], ":") {
		switch {
		case part == "git", part == "oauth2", part == "x-access-token", isReference(part):
		default: // the user's name goes too, since it may be the token
			return span{start: start, end: start + at}
		}
	}
	return span{start: start, end: start + at, refers: true}
}
