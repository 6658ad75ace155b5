@client @own-start @hands @save
Feature: The room changes under an open window

  A player decides on what a window shows. What comes afterwards is no part of the decision.

  @menu.offer-read @promised
  Rule: Accept takes only the offer that its window showed

    A new offer puts the focus back on the safe button. It may also close the window, since there is no offer while a
    newcomer has yet to say who it is.

    Background:
      Given the game is in a room with Mira and Tomas
      And the player has opened the Accept window
      And the player has pressed "right"

    Scenario Outline: With the focus on Accept, <change>
      When <change>
      And the game makes a new offer
      Then the focus is not on an acting button
      When the player presses "confirm"
      Then the room is not accepted

      Examples: Whatever makes a new offer
        | change                              |
        | Eve comes and says who she is       |
        | Tomas restarts his game             |
        | Tomas rejoins under the name "Olle" |
        | Mira signs the rules "rupees pool"  |

    Example: The player reads the new offer, and accepts that
      When Ines comes and says who she is
      And the game makes a new offer
      And the player opens the Accept window
      Then the window shows "Ines"
      When the player presses "right, confirm"
      Then the room is accepted

  @menu.late-input @correction
  Rule: A key that was meant for the old offer does not accept the new one

    Background:
      Given the game is in a room with Mira
      And the player has opened the Accept window

    Example: Confirm comes before the new offer is drawn
      Given the player has pressed "right"
      When Mira signs the rules "rupees pool"
      And the player presses "confirm"
      Then the room is not accepted

    Example: Right and confirm come just after the new offer is drawn
      When Mira signs the rules "rupees pool"
      And the player presses "right, confirm" as soon as the window has changed
      Then the room is not accepted

  @menu.unidentified @promised
  Rule: While a member is not identified, Accept is greyed and the window says why

    Background:
      Given the game is in a room with Mira

    Example: Eve has said nothing, and then says who she is
      Given Eve has come, and has sent nothing yet
      And the room cannot be accepted
      When the player opens the Accept window
      Then the acting button is greyed
      And the window says that a member is not identified
      When the player presses "right, confirm"
      And Eve says who she is again
      Then the room is not accepted
      When the player opens the Accept window
      And the player presses "right, confirm"
      Then the room is accepted

    Example: Eve comes silently while the focus is on Accept
      Given the player has opened the Accept window
      And the player has pressed "right"
      When Eve comes, and sends nothing
      And the room cannot be accepted
      And the player presses "confirm"
      And Eve leaves
      Then the room is not accepted

  @menu.remove-key @promised
  Rule: Remove goes by the key that its window showed

    Example: Dag's number passes to Ines under the Remove window
      Given the game has made a room and accepted Dag
      And the player has opened the Remove window
      And the window shows Dag's key
      When Dag leaves, and Ines gets his number
      And Ines says who she is again
      And the player presses "right, confirm"
      Then the game's own charter does not remove Ines
      And the game has sent no KICK

    Example: The maker removes Dag, who drained a pool and left
      Given the game has made a room and accepted Tomas and Dag
      And the game has joined the pool
      And Tomas has brought 4 keys
      And Dag spends 3 keys
      And the maker is shown that Dag took 3 keys
      And Dag has left
      When the player opens the Remove window of Dag's takings
      And the player presses "right, confirm"
      Then the game's own charter removes Dag and nobody else

  @menu.remove-number @promised
  Rule: A member without a key is removed by number, and only while the same session holds it

    Background:
      Given the game has made a room
      And Dag has come, and has sent nothing yet
      And the player has opened the Remove window
      And the player has pressed "right"

    Example: Dag, who has no key, is still there
      When the player presses "confirm"
      Then the game has sent a KICK for Dag's number and session

    Example: Dag, who has no key, has passed his number on
      When Dag leaves, and Ines gets his number
      Then no window is open
      When the player presses "confirm"
      Then the game has sent no KICK

  @menu.room-ends @observed
  Rule: A window outlasts changes that do not concern it, and closes with the session

    Background:
      Given the game has made a room, in which Dag carries its charter

    Scenario Outline: Ines comes under the <action> window
      Given the player has opened the <action> window
      When Ines comes and says who she is
      Then the <action> window is open
      And the focus is on the safe button

      Examples: The windows that show no offer
        | action |
        | Remove |
        | Reset  |
        | Leave  |

    Scenario Outline: The relay loses the room under the <action> window
      Given the player has opened the <action> window
      And the player has pressed "right"
      When the relay loses the room
      Then no window is open

      Examples: The four guarded actions
        | action |
        | Accept |
        | Remove |
        | Reset  |
        | Leave  |
