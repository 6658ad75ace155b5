package settings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/settings"
)

const dag, ines = "coop_remove = 0000-0000-0000-00da\n", "coop_remove = 0000-0000-0000-0001\n"

func TestAStoryOfEdits(t *testing.T) {
	live := settings.NewLive(nil, "")
	for _, edit := range []struct {
		why, file  string
		want       settings.Orders
		complaints int
	}{
		{"the first reading only accepts", ines + "coop_reset_pools=1\ncoop_accept=0x1A", settings.Orders{Accept: 0x1a}, 0},
		{"an empty file is skipped", "", settings.Orders{Accept: 0x1a}, 0},
		{"old lines stay spent", ines + "coop_reset_pools=1", settings.Orders{}, 0},
		{"both in one save", dag + "coop_reset_pools=2", settings.Orders{Remove: 0xda, ResetPools: true}, 0},
		{"the same again", dag + "coop_reset_pools=2", settings.Orders{}, 0},
		{"the lines go", "[coop]", settings.Orders{}, 0},
		{"and come back, spelt another way", "COOP_REMOVE=00000000000000DA\ncoop_reset_pools=2", settings.Orders{}, 0},
		{"an earlier key stays spent; 0 does nothing", ines + "coop_reset_pools=0", settings.Orders{}, 0},
		{"but lets a value act again", "NX2NAVI_COOP_RESET_POOLS=2\ncoop_reset_pools=", settings.Orders{ResetPools: true}, 0},
		{"off is 0", "coop_reset_pools=off", settings.Orders{}, 0},
		{"a remark resets nothing", "coop_reset_pools=0 ; later", settings.Orders{}, 1},
		{"a member number removes nobody", "coop_remove=2", settings.Orders{}, 1},
		{"and is named once", "\ncoop_remove=2", settings.Orders{}, 0},
		{"another one is named too", "coop_remove=3", settings.Orders{}, 1},
		{"always is for the environment", "coop_accept=always", settings.Orders{}, 1},
	} {
		orders, complaints := live.Read(edit.file)
		assert.Equal(t, edit.want, orders, edit.why)
		assert.Len(t, complaints, edit.complaints, edit.why)
	}
}

func TestAFileThatIsMadeLaterActs(t *testing.T) {
	live := settings.NewLive(nil, "")
	live.Read("")
	orders, _ := live.Read(dag)
	assert.Equal(t, settings.Orders{Remove: 0xda}, orders)
}

func TestLinesFromBeforeTheStartNeverAct(t *testing.T) {
	live := settings.NewLive(nil, dag)
	live.Read("")
	orders, _ := live.Read(dag + "[coop]")
	assert.Zero(t, orders)
}

func TestTheVariableHidesTheFilesNumberAndSaysSo(t *testing.T) {
	orders, complaints := settings.NewLive(environment{"NX2NAVI_COOP_ACCEPT": "ask"}, "").Read("coop_accept = 1a2b3c4d")
	assert.Zero(t, orders)
	require.Len(t, complaints, 1)
	assert.ErrorContains(t, complaints[0], "NX2NAVI_COOP_ACCEPT is set")
}
