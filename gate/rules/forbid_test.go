package rules_test

import (
	"strings"
	"testing"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/config"
)

// expect reads lines of the form "VERDICT COMMAND", where VERDICT is pass, the
// rule that denies, or ask:RULE. The commands start in /home/me/app.
func expect(t *testing.T, policy, lines string) {
	t.Helper()
	p, err := config.Parse("policy", []byte(policy))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		want, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		v := gate.Check(gate.Request{Command: command, Dir: "/home/me/app", Env: []string{"HOME=/home/me"}, Policy: p, Lookup: gate.NoConfig{}})
		got := map[gate.Decision]string{gate.Pass: "pass", gate.Ask: "ask:"}[v.Decision] + v.Rule
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", command, got, want)
		}
	}
}

func forbidding(commands ...string) string {
	var policy strings.Builder
	for _, command := range commands {
		policy.WriteString("[[forbid]]\ncommand = '" + command + "'\n")
	}
	return policy.String()
}

func TestForbidFindsTheCall(t *testing.T) {
	expect(t, "wrappers = ['via', 'bin/tool exec']\n"+forbidding("terraform destroy", "kubectl --context prod delete", "git reset --hard",
		"gh repo delete", "shutdown", `./deploy.sh "eu west"`, "npm publish", "sudo reboot", "helm uninstall prod-* *", "sh wipe.sh"), `
		forbid /bin/terraform -chdir=x destroy -auto
		forbid c=destroy; via env A=1 terraform $c
		forbid sh -c 'terraform destroy'
		forbid bin/tool exec terraform destroy
		pass echo terraform destroy
		pass terraform plan -out destroy
		pass terraform workspace select destroy
		pass terraform destroy --help
		pass terraform "$(./verb)"
		unclear "$(./tool)" destroy
		forbid kubectl delete pod x --context=prod
		pass kubectl --context dev delete pod x
		forbid git -C x reset -q --hard
		forbid git -c alias.a=b -c alias.b='reset --hard' a
		forbid git rebase --exec 'git reset --hard' main
		pass git --no-pager grep reset --hard
		pass git reset -- --hard
		forbid gh alias set d 'repo delete'; gh d x
		forbid shutdown -h now
		pass "$EDITOR" x
		forbid ./deploy.sh 'eu west'
		pass ./deploy.sh eu west
		forbid npm --registry https://example.com publish .
		pass npm run publish
		pass npm publish --dry-run
		forbid sudo -n reboot
		pass sudo ls
		forbid helm uninstall prod-eu
		pass helm uninstall dev-eu
		forbid sh ./wipe.sh`)
}

func TestForbidMeansTheAction(t *testing.T) {
	expect(t, "[rules]\nforce-push = 'off'\n"+forbidding("rm -rf ~", "rm /etc/passwd", "git branch -D", "git checkout --", "git clean -fd",
		"git push --force", "git stash drop", "kubectl -n prod delete", "terraform apply -auto-approve", "chmod -R 777", "gh pr close -d"), `
		forbid rm -fr $HOME
		forbid rm -r -f x ~
		forbid rm -Rf ~/
		forbid rm --recursive --force "$HOME"
		forbid rm --rec -vf -- ~/app/..
		forbid rm -rf ..
		forbid cd && rm -rf .
		forbid rm -rf ~/*
		pass rm -r ~
		pass rm -rf ~/x
		pass rm -rf ~/*.log
		pass rm -rf build "$(./dir)"
		pass rm -- -rf ~
		forbid rm a /etc//passwd
		forbid git branch --delete --force a
		forbid git branch -df a
		forbid git branch a --del -f
		pass git branch -d a
		pass git branch -f a
		forbid git checkout -- a
		forbid git checkout HEAD a
		forbid git checkout .
		pass git checkout main
		pass git checkout main --
		pass git checkout -b a main
		forbid git clean -xd --force
		pass git clean -fdn
		pass git clean -f
		forbid git push -uf origin a
		forbid git push origin +a
		pass git push --force --no-force
		pass git push --force-with-lease
		pass git push -o -f
		forbid git stash drop -q
		pass git stash -m drop
		forbid kubectl delete pod x --namespace prod
		forbid kubectl -nprod delete pod x
		pass kubectl -n dev delete pod prod
		forbid terraform apply --auto-approve
		forbid chmod --recursive 777 a
		pass chmod -R 755 a
		forbid gh pr close 1 --delete-branch
		pass gh pr close 1 -c -d`)
}

func TestForbidWithOptionsThatAreNotListedOrLackAValue(t *testing.T) {
	expect(t, forbidding("git branch -D", "git commit -S", "git commit -m", "git tag --brand-new=a", "git -q", "gh pr edit -B"), `
		forbid git branch --brand-new -D a
		forbid git commit --gpg-sign=key
		forbid git commit -am text
		pass git commit -F file
		forbid git tag --brand-new=a v1
		pass git tag --brand-new=b v1
		forbid git fetch -q
		forbid gh pr edit "$(./number)" --base main
		pass gh pr edit --body text`)
}

func TestForbidUnderPackageRunners(t *testing.T) {
	for _, entry := range []string{"prisma migrate reset", "npx prisma@latest migrate reset"} {
		expect(t, forbidding(entry), `
			forbid prisma migrate reset
			forbid npx prisma@latest migrate reset --force
			forbid npx -y prisma migrate reset
			forbid pnpm prisma migrate reset
			forbid pnpm dlx prisma@6 migrate reset
			forbid uvx prisma migrate reset
			pass npx prisma migrate dev`)
	}
}

func TestForbidVariables(t *testing.T) {
	expect(t, forbidding("AWS_PROFILE=prod* terraform apply", "CI=1 make release"), `
		forbid AWS_PROFILE=prod-eu terraform apply
		forbid export CI=1; make -j4 release
		unclear CI=$(./ci) make release
		pass terraform apply
		pass AWS_PROFILE=dev terraform apply
		pass CI=1 make test`)
}

func TestForbidModesAndExceptions(t *testing.T) {
	const policy = `
		[[forbid]]
		command = "rm -rf"
		mode = "ask"
		except = ["rm -rf node_modules", "rm -rf /tmp/*"]
		[[forbid]]
		command = "rm -rf /"
		[[forbid]]
		command = "kubectl delete"
		except = ["kubectl delete pod", "kubectl -n dev delete"]
		[[forbid]]
		command = "git branch -D"
		except = ["git branch -D tmp/*"]
	`
	expect(t, policy, `
		ask:forbid rm -rf src
		forbid rm -rf /
		pass rm -Rf ./node_modules/ /tmp/a
		pass cd /tmp && rm -rf a
		pass rm -rf "/tmp/$(./name)"
		ask:forbid rm -rf node_modules src
		ask:forbid rm -rf /tmp/../etc
		ask:forbid rm -rf "$(./dir)"
		pass kubectl delete pod a
		pass kubectl delete ns a --namespace=dev
		forbid kubectl delete ns a
		pass git branch -D tmp/a tmp/b
		forbid git branch -D tmp/a main`)
	expect(t, "[rules]\nforbid = 'ask'\n"+forbidding("shutdown", "reboot")+"mode = 'deny'", "ask:forbid shutdown\nforbid reboot")
	expect(t, "[rules]\nforbid = 'off'\n"+forbidding("reboot")+"mode = 'deny'", "pass reboot")
}
