package rules_test

import "testing"

func TestUnreadTextNeedsAReason(t *testing.T) {
	expect(t, forbidding("terraform destroy", "rm -rf /", "HUSKY=1 git status", "git reset --hard"), `
		unclear if ((( git push -f origin a
		pass if ((( git push origin a
		pass if ((( git pull
		pass if ((( git commit -m 'a b'
		unclear if ((( git commit -n
		pass if ((( gh pr create --draft
		unclear if ((( gh pr create
		unclear if ((( terra''form destroy
		pass if ((( terraform plan
		unclear if ((( rm -R --force /
		pass if ((( rm a
		pass if ((( git status
		pass if ((( git reset a
		unclear if ((( git reset --hard
		unclear if ((( shgate allow`)
	expect(t, "push.allow_lease = true", "pass if ((( git push --force-with-lease origin $b")
	expect(t, "protected_branches = ['main']\nrules.protected-branch = 'ask'", "ask:unclear if ((( git push origin $b")
}

func TestTitles(t *testing.T) {
	expect(t, "[title]\nconventional = true\nmax_length = 20", `
		pass gh pr edit -t 'fix(a)!: b'
		pass gh pr edit -t "$(./title)"
		pr-title gh pr edit -t 'b'
		pr-title gh pr edit -t 'fixed: b'
		pr-title gh pr edit -t 'fix(): b'
		pr-title gh pr edit -t 'fix:b'
		pr-title gh pr edit -t 'fix: B'
		pr-title gh pr edit -t 'fix: b.'
		pr-title gh pr edit -t 'fix: a subject too long'`)
	expect(t, "[title]\npattern = '^A-[0-9]+ '", "pass gh pr edit -t 'A-1 B.'\npr-title gh pr edit -t 'fix: b'")
}

func TestDenialOutranksQuestionAndDoubt(t *testing.T) {
	expect(t, "rules.pr-ready = 'ask'", `
		ask:pr-ready gh pr ready
		pr-merge gh pr ready; gh pr merge
		unclear gh pr ready; gh pr create $(./flags)
		pr-merge gh pr create $(./flags); gh pr merge`)
}

func TestLease(t *testing.T) {
	const rewrites = " git push --force-with-lease\n"
	expect(t, "", "force-push"+rewrites+"force-push gh stack push\nforce-push gh pr update-branch --rebase")
	expect(t, "push.allow_lease = true", "pass"+rewrites+`pass gh stack push
		force-push git push --force-with-lease origin +a
		force-push git push origin :a; git push --force-with-lease origin a`)
}
