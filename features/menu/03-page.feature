@client @own-start @hands @save
Feature: What the Co-op tab shows, and to whom

  @menu.warnings @promised
  Rule: The Accept window says that the save is copied, and gives three warnings before the first Accept of a start

    Background:
      Given the game is in a room with Mira

    Example: The first Accept window of a start
      When the player opens the Accept window
      Then the window says that the save is copied first
      And the window says to keep a save to go back to
      And the window says that accepting covers only one's own game
      And the window says to compare the keys
      And the window shows Mira's key

    Example: A later Accept window
      Given the player has opened the Accept window
      And the player has pressed "right, confirm"
      When Tomas comes and says who he is
      And the player opens the Accept window
      Then the window says that the save is copied first
      And the window shows Mira's key

    Example: Mira's key is back under another name
      Given the player has accepted the offer
      When Mira rejoins under the name "Olle"
      And the player opens the Accept window
      Then the window says that a key was accepted under another name

  @menu.secret @promised
  Rule: The secret is hidden until the player asks for it, and is never logged

    Example: The player asks to see the secret
      Given the game is in a room with Mira
      Then the menu hides the secret
      When the player confirms the Secret row
      Then the menu shows the secret

    @log
    Example: The player has seen and copied the secret
      Given the game is in a room with Mira
      When the player confirms the Secret row
      And the player confirms the Copy row
      Then the log has not held the secret

  @menu.maker-only @promised
  Rule: Only the maker is offered Remove and Reset, and never its own removal

    Example: The menu of a player who joined
      Given the game is in a room with Mira and Dag
      When the player confirms Dag's row
      Then no window is open
      And the menu has no Reset row

    Example: The maker confirms its own row
      Given the game has made a room, in which Dag carries its charter
      When the player confirms the own row
      Then no window is open

  @menu.rules @promised
  Rule: Only the room's creator changes the rules

    Example: The creator pools rupees in the menu
      Given the game has made a room, in which Dag carries its charter
      When the player confirms the rupees row
      Then the game's own charter says "progress shared, items shared, songs shared, quest shared, keys pool, rupees pool, ammo own"

    Example: A player who joined tries to pool rupees
      Given the game is in a room with Mira
      And the game carries Mira's charter, byte for byte
      And the focus is on the rupees row
      Then none of "confirm, right, left" changes that row

  @menu.text @promised
  Rule: Letters in a field are text

    Q and E change the tab in the game's menu, and Q quits many a terminal program.

    Example: The player types the menu's own keys into a field
      Given the game is set to wait for its player
      And the game is started
      When the player confirms the Join row
      And the player types "QE?/ "
      Then the field holds "QE?/ "

  @menu.join @promised
  Rule: The secret's field takes the secret in any case, with or without dashes

    Background:
      Given the game is set to wait for its player
      And the game is started
      And the player has confirmed the Join row

    Scenario Outline: The player <enters> the secret <spelling>
      When the player <enters> the secret <spelling>
      And the player presses "confirm"
      Then the game asks to join the room

      Examples: As friends pass it on
        | enters | spelling                     |
        | types  | in lower case without dashes |
        | pastes | with a line end              |

    Example: The secret lacks its last character
      When the player types the secret without its last character
      And the player presses "confirm"
      Then the window says that it is refused
      And nothing comes from it

  @menu.no-relay @observed
  Rule: Without a relay, a room is neither made nor joined

    Example: No relay is set
      Given the game is set to wait for its player
      And the game is set to have no relay
      And the game is started
      When the player confirms the Make row
      And the player confirms the Join row
      Then no window is open
      And nothing comes from it

  @menu.status @promised
  Rule: The status line says why the game stopped

    Example: No room has the player's secret
      Given the game is set to wait for its player
      And the game is started
      And the player has read the status line
      And the player has asked to join the room
      When the relay refuses it with ERROR 1 (no such room)
      Then the menu is outside a room, with another status than at first

  @menu.notes @promised
  Rule: A note tells of each player who joins or leaves

    Example: Ines comes and Tomas goes
      Given the game has accepted Mira and Tomas
      When Ines comes and says who she is
      Then a note names Ines
      When Tomas leaves
      Then a note names Tomas
