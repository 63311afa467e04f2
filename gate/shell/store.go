package shell

// A key names a piece of state. The first few are fixed; the rest are handed
// out as a command names variables, functions and files.
type key uint32

const (
	keyDir key = iota + 1
	keyStdout
	keyStdin
	keyParams
	keyEpoch // see [interp.distrust]
	keyExitTrap
	keyOtherTraps
	keyErrexit // the first of the options of set
	keyNounset
	keyPosix
	keyPipefail
	keyNoglob
	keyAllexport
	keyAliases // bash's expand_aliases
	keyWordSplit
	keyLastpipe
	keyNocase
	keyXtrace // the last of them
	keyDirStack
	keyCoprocess // the pipe of ksh's "|&", whose reader may be gone
	keyCleanEnv  // set once env -i has emptied the environment
	fixedKeys
)

// A space is a kind of named state.
type space uint8

const (
	variables space = iota
	functions
	aliases
	descriptors
	paths
	shadows // see [local]
	handed  // holds no state: it marks the variables in interp.names
)

type name struct {
	space space
	text  string
}

// key returns the key for a name, giving it one if need be.
func (in *interp) key(s space, text string) key {
	k, ok := in.keys[name{s, text}]
	if !ok {
		k = fixedKeys + key(len(in.keys))
		put(&in.keys, name{s, text}, k)
	}
	return k
}

// find returns the key for a name, or 0, under which nothing is stored.
func (in *interp) find(s space, text string) key { return in.keys[name{s, text}] }

// A store is an immutable map from keys to slots: a binary tree in which a
// key's bits are the way to its node. Branches of a command share what they do
// not change, so copying is free and comparing costs only their differences.
type store struct {
	slot slot
	kids [2]*store
}

func (s *store) get(k key) slot {
	for ; s != nil && k > 1; k >>= 1 {
		s = s.kids[k&1]
	}
	if s == nil || k == 0 {
		return nil
	}
	return s.slot
}

// with returns the store with one slot changed. An empty store is nil, so a
// command whose pipes have ended has no files to look its arguments up in.
func (s *store) with(k key, v slot) *store {
	n := s.node()
	if k == 1 {
		n.slot = v
	} else {
		n.kids[k&1] = n.kids[k&1].with(k>>1, v)
	}
	if n.slot == nil && n.kids == [2]*store{} {
		return nil
	}
	return new(n)
}

func (s *store) node() store {
	if s == nil {
		return store{}
	}
	return *s
}

// sameStore reports whether two stores hold the same.
func (in *interp) sameStore(a, b *store) bool {
	if a == b {
		return true
	}
	in.spend(1)
	x, y := a.node(), b.node()
	return x.slot.equal(y.slot) && in.sameStore(x.kids[0], y.kids[0]) && in.sameStore(x.kids[1], y.kids[1])
}

// mergeStores returns a store in which the slots that differ are combined.
func (in *interp) mergeStores(a, b *store, combine func(a, b slot) slot) *store {
	if a == b {
		return a
	}
	x, y := a.node(), b.node()
	in.spend(2 + len(x.slot)*len(y.slot))
	if !x.slot.equal(y.slot) {
		x.slot = combine(x.slot, y.slot)
	}
	for i := range x.kids {
		x.kids[i] = in.mergeStores(x.kids[i], y.kids[i], combine)
	}
	return &x
}
