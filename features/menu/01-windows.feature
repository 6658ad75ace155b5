@client @own-start @hands @save
Feature: Nothing is accepted, removed, reset or left by accident

  Each of these four actions is behind a window with two buttons: a safe one on the left, and an acting one on the right.
  Here the game has made the room and has not accepted Dag yet, so all four are within its player's reach.

  Background:
    Given the game has made a room, in which Dag carries its charter

  @menu.window-first @promised
  Rule: A row only opens a window

    Scenario Outline: The player confirms the <action> row
      Given the focus is on the <action> row
      When the player presses "confirm"
      Then the <action> window is open
      And nothing is accepted, removed, reset or left

      Examples: The four guarded actions
        | action |
        | Accept |
        | Remove |
        | Reset  |
        | Leave  |

  @menu.safe-focus @promised
  Rule: A window opens with the focus on its safe button, every time

    Scenario Outline: The <action> window is opened, left on its acting button, and opened again
      When the player opens the <action> window
      Then the focus is on the safe button
      When the player presses "right, cancel"
      And the player opens the <action> window
      Then the focus is on the safe button

      Examples: The four guarded actions
        | action |
        | Accept |
        | Remove |
        | Reset  |
        | Leave  |

  @menu.confirms @promised
  Rule: Confirm alone never acts, however often or long it is pressed

    A terminal makes many presses of a held key, so a window may be open afterwards or not.

    Scenario Outline: A second press in the <action> window
      Given the player has opened the <action> window
      When the player presses "confirm"
      Then no window is open
      And nothing is accepted, removed, reset or left

      Examples: The four guarded actions
        | action |
        | Accept |
        | Remove |
        | Reset  |
        | Leave  |

    Scenario Outline: <slip> on the <action> row
      Given the focus is on the <action> row
      When the player presses "<presses>"
      Then nothing is accepted, removed, reset or left

      Examples: Two presses with no time between them
        | action | slip         | presses          |
        | Accept | A double tap | confirm, confirm |
        | Remove | A double tap | confirm, confirm |
        | Reset  | A double tap | confirm, confirm |
        | Leave  | A double tap | confirm, confirm |

      Examples: Two seconds on the row, and two more in the window
        | action | slip          | presses    |
        | Accept | A held button | hold, hold |
        | Remove | A held button | hold, hold |
        | Reset  | A held button | hold, hold |
        | Leave  | A held button | hold, hold |

  @menu.right @promised
  Rule: Right reaches the acting button, and confirm then acts

    Scenario Outline: The player means to <action>
      Given the player has opened the <action> window
      When the player presses "right"
      Then the focus is on the acting button
      And nothing is accepted, removed, reset or left
      When the player presses "confirm"
      Then <outcome>

      Examples: Each action happens once
        | action | outcome                                                               |
        | Accept | the game's own charter admits Dag                                     |
        | Remove | the game's own charter removes Dag and nobody else                    |
        | Reset  | the game's own charter removes nobody, and has reset the pools 1 time |
        | Leave  | the game stops asking                                                 |

  @menu.only-right @correction
  Rule: No other key reaches the acting button

    The description says so, but upstream's tab does not block the Tab key.

    Scenario Outline: Every key but Right in the <action> window
      Given the player has opened the <action> window
      Then none of "left, left, up, down, tab, tab" moves the focus to the acting button
      When the player types "ylr"
      And the player presses "confirm"
      Then nothing is accepted, removed, reset or left

      Examples: The four guarded actions
        | action |
        | Accept |
        | Remove |
        | Reset  |
        | Leave  |

  @menu.cancel @observed
  Rule: A player on the acting button can still turn back

    Scenario Outline: The player turns back from <action> with "<presses>"
      Given the player has opened the <action> window
      When the player presses "right, <presses>"
      Then no window is open
      And nothing is accepted, removed, reset or left

      Examples: Cancel, the safe button, and closing the menu
        | action | presses       |
        | Accept | cancel        |
        | Remove | cancel        |
        | Reset  | left, confirm |
        | Leave  | close         |

  @menu.paste @correction
  Rule: Pasted text is never a key

    In a terminal the arrow keys and Enter are text too.

    Example: The clipboard holds a terminal's Right and Enter
      Given the player has opened the Accept window
      When the player pastes "{U+001B}[C{U+000D}"
      Then the focus is on the safe button
      And nothing is accepted, removed, reset or left
