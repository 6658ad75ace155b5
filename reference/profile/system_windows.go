package profile

import "golang.org/x/sys/windows"

// inheritance is the flags field of an access list's entry, in SDDL.
type inheritance string

const (
	privateFolder inheritance = "OICI" // so that a file made in it is private from the start
	privateFile   inheritance = ""
)

// makePrivate gives a path an access list that names this account alone and takes nothing from the folder above.
func makePrivate(path string, flags inheritance) error {
	account, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;" + string(flags) + ";FA;;;" + account.User.Sid.String() + ")")
	if err != nil {
		return err
	}
	list, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	return windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, list, nil)
}

// syncFolder has nothing to do: atomic.WriteFile renames with MOVEFILE_WRITE_THROUGH.
func syncFolder(string) error { return nil }
