package secret

import (
	"strings"
	"testing"
)

// body completes a token. The tables hold none whole, to keep scanners quiet.
const body = "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"

// In each case the secrets stand between « and ».
var cases = []string{
	"git push https://«ann:hunter2»@example.com/o/r main",
	"git clone https://«" + body + "»@example.com/o/r",
	"psql postgres://«app:p@ss»@db:5432/app",
	"psql postgres://«app:a/b+c»@db/app",
	"redis-cli -u redis://«:hunter2»@db",
	"echo «ghp_" + body + "» > f",
	`printf 'a\n«github_pat_` + body + `»'`,
	"x=«sk-ant-api03-" + body + "»; y=«AKIA" + "IOSFODNN7EXAMPLE»",
	"echo «eyJ" + body + "." + body + "." + body + "» «ya29." + body + "»",
	"curl https://hooks.slack.com/services/«T0/B0/" + body + "» -d x",
	"GH_TOKEN=«abc» gh pr list",
	`export DB_PASSWORD="«two \" words»" && PGPASSWORD='«$ecret»' psql`,
	`AWS_SECRET_ACCESS_KEY=«a/b+c» GITHUB_TOKEN_CI=«x» DB_PASS=«a\ b» run`,
	`TOKEN=$'«a\'b»' run`,
	`echo "${TOKEN:-«abc}»"`,
	`tool --token «abc» --api-key=«abc» --password \` + "\n '«a b»' --verbose",
	`curl -H "Authorization: Bearer «abc»" -H 'X-Api-Key: «abc»' -H 'Authorization: «abc»' url`,
	`git -c http.extraHeader="AUTHORIZATION: basic «YTpi»" push`,
	`curl -H 'Cookie: «a=b; c=d»' 'https://example.com/?access_token=«abc»&page=2&sig=«x%2F»'`,
	`curl -d '{"password": "«a b»", "apiKey":"«c»", "n": 1}' -d "{\"token\":\"«abc»\"}"`,
	"curl -u «ann:pw» url; curl -sSu «ann:pw» url; curl --user=«ann:pw» url; curl -u«ann:pw»; sort -u file",
	"mysql -uroot -p«hunter2» db; sshpass -p «pw» ssh h; docker login -u a -p «pw»; mkdir -p dir",
	"gh secret set NAME --body «abc»; gh pr create --body text",
	"echo «hunter2» | docker login --password-stdin; printf '%s' '«a b»' | gh auth login --with-token",
	"aws configure set aws_secret_access_key «abc»; npm config set //r.example/:_authToken=«abc»",
	"echo 'machine example.com login ann password «abc»' > .netrc",
	`psql -c "ALTER USER a PASSWORD '«abc»'"; mysql -e "CREATE USER a IDENTIFIED BY '«abc»'"`,
	"cat > c.yml <<EOF\npassword: «abc»\nclient_secret = '«abc»'\nEOF",
	"cat <<EOF\n-----BEGIN OPENSSH PRIVATE" + " KEY-----«\nabc\ndef\n»-----END OPENSSH PRIVATE KEY-----\nEOF",
	`PASSWORD="«cut off»`,
	`gh auth login --with-token <<< «abc»; docker login --password-stdin <<<'«a b»'; cat <<< text`,
	"gh auth login --with-token <<'EOF'\n«abc»\nEOF\ncat <<EOF\ntext\nEOF",
	`npm config set //r.example/:_authToken «abc»; npm set "//r.example/:_auth" «abc»; yarn config set npmAuthToken «abc»`,
	`git config github.token «abc»; git config --global gitlab.password '«a b»'; git config user.name Ann`,
	`T=«x»; N=main; git push -f https://«u:$T»@example.com/r $N`,
	`A='«x»'; B=$A; C=«y»; curl -H "Authorization: Bearer ${B}"; git push https://oauth2:$C@example.com/r`,

	`git commit -m "fix the token refresh and the password prompt" && git push -u origin main`,
	`GH_TOKEN=$TOKEN A_KEY="${KEY}" B_TOKEN="$(gh auth token)" C_TOKEN=$(cat f) D_TOKEN= gh pr list`,
	`git push https://x-access-token:${GH_TOKEN}@example.com/o/r ssh://git@example.com/o/r`,
	`curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/@scope/name`,
	`grep "token=" file; read -p "Password: " x; gh auth login --with-token < file`,
	"npm_config_registry_url=x task-runner-for-everything-2024 max_tokens=5 bypass=1 PWD=/a --author=ann",
	"git checkout 0123456789abcdef0123456789abcdef01234567",
}

func TestMask(t *testing.T) {
	for _, c := range cases {
		text := strings.NewReplacer("«", "", "»", "").Replace(c)
		var want strings.Builder
		for part := range strings.SplitSeq(c, "»") {
			before, _, found := strings.Cut(part, "«")
			if want.WriteString(before); found {
				want.WriteString(Masked)
			}
		}
		if got := Mask(text); got != want.String() {
			t.Errorf("Mask(%q)\n got %q\nwant %q", text, got, want.String())
		}
	}
}

func TestFrom(t *testing.T) {
	mask := From("TOKEN=hunter2 KEY=main; git push -o $TOKEN origin main")
	if got, want := mask("git push -o hunter2 origin main --token x"), "git push -o *** origin main --token ***"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzMask(f *testing.F) {
	for _, c := range cases {
		f.Add(c)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := Mask(text + " ghp_" + body); strings.Contains(got, " ghp_"+body) {
			t.Errorf("a token survives in %q", got)
		}
	})
}

// BenchmarkMask shows that no text costs much more per byte than another.
func BenchmarkMask(b *testing.B) {
	for _, unit := range []string{"git status; ", "token=", "a://b:c/", "sk-", "echo ", `key="$(`, "key=$a", "cookie:$("} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Mask(text)
			}
		})
	}
}
