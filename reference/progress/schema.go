package progress

import "example.com/coopspec/reference/message"

// noteSchema keeps what a digest says of its sender's table. Nothing vouches for that, so it never keeps a value out.
// A digest without a charter takes nothing back, since a mirror sends such a one in every player's own schema.
func (e *Engine) noteSchema(m *member, d *message.Digest) {
	switch {
	case d.Schema == 0 || e.Schema() == 0:
	case d.Schema != e.Schema():
		m.otherSchema = d.Schema
	case d.Charter != nil:
		m.otherSchema = 0
	}
}

// otherSchema returns the schema of a room in which nobody carries rules under this game's, or 0.
func (e *Engine) otherSchema() (schema message.Schema) {
	for _, m := range e.stay.members {
		if m.otherSchema != 0 {
			schema = m.otherSchema
		} else if m.carries != 0 {
			return 0
		}
	}
	return schema
}
