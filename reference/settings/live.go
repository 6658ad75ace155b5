package settings

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"example.com/coopspec/reference/message"
)

// Orders are what one reading of the file asks for, in the order in which to do it.
type Orders struct {
	Accept     OfferNumber   // 0 for none. It stands for as long as its line does
	Remove     message.KeyID // 0 for none
	ResetPools bool
}

// MemberNumberError is the cause of the complaint about a member number in coop_remove. It holds the digits.
type MemberNumberError string

func (MemberNumberError) Error() string {
	return "member numbers pass from player to player, so give the key's fingerprint"
}

var errHidden = errors.New("ignored, since " + KeyAccept.Variable() + " is set; start the game without that variable")

// Live follows the three keys that act while the game is in a room.
type Live struct {
	variables entries
	file      string
	accept    OfferNumber
	armed     bool // by the first reading
	removed   map[message.KeyID]bool
	lastReset string
}

// NewLive takes what [Read] was given.
func NewLive(environment map[string]string, file string) *Live {
	l := &Live{variables: readEnvironment(environment), removed: map[message.KeyID]bool{}}
	l.parse(file)
	return l
}

// Read takes the file's text as it is now, and returns only complaints that are new. The first reading removes and
// resets nothing, since its lines may be left over from another day. Rule ini.acts-once.
func (l *Live) Read(file string) (Orders, []Complaint) {
	armed := l.armed
	l.armed = true
	if file == l.file || file == "" { // an editor empties a file before it writes it
		return Orders{Accept: l.accept}, nil
	}
	orders, complaints := l.parse(file)
	if !armed {
		orders = Orders{Accept: l.accept}
	}
	return orders, complaints
}

func (l *Live) parse(file string) (Orders, []Complaint) {
	var r reading
	r.found, r.complaints = readFile(file)
	l.accept = l.number(&r)
	orders := Orders{
		Accept:     l.accept,
		Remove:     l.removal(take(&r, KeyRemove, 0, parseRemoval)),
		ResetPools: l.reset(take(&r, KeyReset, "", parseReset)),
	}
	complaints := l.unheard(r.complaints, file)
	l.file = file
	return orders, complaints
}

// Rule offer.number.
func (l *Live) number(r *reading) OfferNumber {
	inFile := r.acceptance().number
	variable, isSet := l.variables[KeyAccept]
	if !isSet {
		return inFile
	}
	inEnvironment, _ := parseAcceptance(variable.text) // Read has complained
	if inFile != 0 && !inEnvironment.always {
		r.complain(KeyAccept, errHidden)
	}
	return inEnvironment.number
}

// removal lets each fingerprint act once, however it is spelt.
func (l *Live) removal(key message.KeyID) message.KeyID {
	if l.removed[key] {
		return 0
	}
	l.removed[key] = true
	return key
}

// reset lets a value act when it replaces another. 0 does nothing, but lets the value before it act again.
func (l *Live) reset(value string) bool {
	if value == "" || value == l.lastReset {
		return false
	}
	l.lastReset = value
	return !isOff(value)
}

// unheard drops the complaints about lines that stand as they did at the last reading.
func (l *Live) unheard(complaints []Complaint, file string) []Complaint {
	before := map[string]bool{}
	for line := range strings.SplitSeq(l.file, "\n") {
		before[line] = true
	}
	lines := strings.Split(file, "\n")
	return slices.DeleteFunc(complaints, func(c Complaint) bool { return before[lines[c.Line-1]] })
}

var memberNumber = regexp.MustCompile(`^[0-9]{1,10}$`)

// Rule ini.no-numbers.
func parseRemoval(text string) (message.KeyID, error) {
	if memberNumber.MatchString(text) {
		return 0, MemberNumberError(text)
	}
	return message.ParseFingerprint(text)
}

// parseReset takes one word only, so that a remark behind "0" resets nothing.
func parseReset(text string) (string, error) {
	if strings.ContainsFunc(text, isSeparator) || strings.Contains(text, "#") {
		return "", errors.New("it is not a single number or word, so nothing is reset")
	}
	return text, nil
}
