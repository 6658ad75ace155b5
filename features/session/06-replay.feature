@client
Feature: The replay window, and the fourth older message

  Each sealed message has a counter, which its sender raises by one each time. For each sender, a game remembers the
  highest counter that it has taken, and which of the 63 before that it has taken too. Those 64 are the window.

      below the window: refused    |   in the window: taken once   |   ahead: taken, and the window moves
      ...  34  35  36              |   37  38  ...  99  100        |   101  102  ...

  That alone would give anyone with the room's secret a weapon: one message in Tomas's name with a counter far ahead
  would leave all his real ones below the window, for good. So there is one way back. When four messages in a row are
  below the window, each later than the one before, the game takes the fourth and starts the window again from there.

  The price is that the envelope does not make a message arrive only once. What must arrive only once has a counter of
  its own: see the rule section.once.

  Background:
    Given the game is in a room with Mira
    And Tomas has come, and has sent nothing yet

  @replay.repeat @promised
  Rule: A counter is taken once

    Example: A message comes twice
      Then Tomas's messages fare like this:
        | counter | the game   | because                 |
        | 100     | takes it   |                         |
        | 100     | refuses it | it has taken that one   |
        | 101     | takes it   |                         |
        | 100     | refuses it | it still remembers that |

  @replay.window @promised
  Rule: A late message is taken if it is among the last 64

    Example: The edge of the window
      Then Tomas's messages fare like this:
        | counter | the game   | because                     |
        | 100     | takes it   | the window is now 37 to 100 |
        | 37      | takes it   | it is late, but new         |
        | 37      | refuses it | it is no longer new         |
        | 36      | refuses it | it is below the window      |

    Example: The edge moves with the highest counter
      Then Tomas's messages fare like this:
        | counter | the game   | because                     |
        | 100     | takes it   |                             |
        | 101     | takes it   | the window is now 38 to 101 |
        | 37      | refuses it |                             |
        | 38      | takes it   |                             |

    Example: A step of 63 keeps the old top in the window
      Then Tomas's messages fare like this:
        | counter | the game   | because                      |
        | 100     | takes it   |                              |
        | 163     | takes it   | the window is now 100 to 163 |
        | 100     | refuses it | it has taken that one        |
        | 101     | takes it   |                              |

  @replay.lone-older @promised
  Rule: One, two or three messages below the window are refused, and change nothing

    Example: Three old messages are sent again
      Then Tomas's messages fare like this:
        | counter | the game   | because                    |
        | 1000    | takes it   |                            |
        | 10      | refuses it | the first below the window |
        | 11      | refuses it | the second                 |
        | 12      | refuses it | the third                  |
        | 1000    | refuses it | the window still remembers |
        | 999     | takes it   | the window is where it was |

  @replay.fourth-older @promised
  Rule: The fourth message in a row below the window is taken, and the window starts again from it

    Example: Four older messages, each later than the one before
      Then Tomas's messages fare like this:
        | counter | the game   | because                           |
        | 1000    | takes it   |                                   |
        | 10      | refuses it | the first below the window        |
        | 11      | refuses it | the second                        |
        | 12      | refuses it | the third                         |
        | 13      | takes it   | the fourth: the window ends at 13 |
        | 13      | refuses it | it has taken that one             |
        | 14      | takes it   |                                   |

    Example: The four need not be neighbours
      Then Tomas's messages fare like this:
        | counter | the game   | because                               |
        | 1000    | takes it   | the window is 937 to 1000             |
        | 10      | refuses it |                                       |
        | 200     | refuses it |                                       |
        | 400     | refuses it |                                       |
        | 936     | takes it   | the fourth, and just below the window |

  @replay.run-rises @promised
  Rule: Each of the four must be later than the one before

    One that is not becomes the first of a new four. So one recorded message, however often it is sent, moves nothing.

    Example: One old message is sent five times
      Then Tomas's messages fare like this:
        | counter | the game   |
        | 1000    | takes it   |
        | 10      | refuses it |
        | 10      | refuses it |
        | 10      | refuses it |
        | 10      | refuses it |
        | 10      | refuses it |

    Example: A lower counter begins the count again
      Then Tomas's messages fare like this:
        | counter | the game   | because                    |
        | 1000    | takes it   |                            |
        | 10      | refuses it | the first                  |
        | 11      | refuses it | the second                 |
        | 12      | refuses it | the third                  |
        | 5       | refuses it | not later: the first again |
        | 6       | refuses it | the second                 |
        | 7       | refuses it | the third                  |
        | 8       | takes it   | the fourth                 |

  @replay.run-broken @promised
  Rule: A new highest counter ends the row

    It shows that the window is where the sender is. A late message inside the window may end the row or not; in
    upstream's game it does not.

    Example: Tomas goes on while his old messages are sent again
      Then Tomas's messages fare like this:
        | counter | the game   | because         |
        | 1000    | takes it   |                 |
        | 10      | refuses it | the first       |
        | 11      | refuses it | the second      |
        | 12      | refuses it | the third       |
        | 1001    | takes it   | the row is over |
        | 13      | refuses it | the first again |
        | 14      | refuses it | the second      |
        | 15      | refuses it | the third       |
        | 16      | takes it   | the fourth      |

  @replay.run-opens @promised
  Rule: Only a message whose seal opens counts among the four

    Example: A forgery comes as the fourth
      Then Tomas's messages fare like this:
        | counter                | the game   | because           |
        | 1000                   | takes it   |                   |
        | 10                     | refuses it | the first         |
        | 11                     | refuses it | the second        |
        | 12                     | refuses it | the third         |
        | 13, with a broken seal | refuses it | it does not open  |
        | 1000                   | refuses it | nothing has moved |

    Example: Three forgeries come before a real old message
      Then Tomas's messages fare like this:
        | counter                | the game   | because        |
        | 1000                   | takes it   |                |
        | 10, with a broken seal | refuses it |                |
        | 11, with a broken seal | refuses it |                |
        | 12, with a broken seal | refuses it |                |
        | 13                     | refuses it | only the first |

  @replay.forgets @promised
  Rule: A window that starts again has forgotten what it took

    Anyone who has recorded a member's messages, the relay too, can then have them all delivered again, in order.

    Example: The relay plays Tomas's session again
      Then Tomas's messages fare like this:
        | counter | the game   | because                    |
        | 3       | takes it   |                            |
        | 4       | takes it   |                            |
        | 5       | takes it   |                            |
        | 99      | takes it   |                            |
        | 100     | takes it   |                            |
        | 1       | refuses it | the first below the window |
        | 2       | refuses it | the second                 |
        | 3       | refuses it | the third                  |
        | 4       | takes it   | the fourth, a second time  |
        | 3       | takes it   | late, and forgotten        |
        | 5       | takes it   | a second time              |
        | 100     | takes it   | a second time              |

  @replay.far-ahead @promised
  Rule: A counter forged far ahead costs the member three messages, and no more

    Example: Eve has the secret, and seals a message in Tomas's name
      Then Tomas's messages fare like this:
        | counter    | the game   | because                       |
        | 10         | takes it   | Tomas's own                   |
        | 2000000000 | takes it   | Eve's, which nothing can tell |
        | 11         | refuses it | lost                          |
        | 12         | refuses it | lost                          |
        | 13         | refuses it | lost                          |
        | 14         | takes it   | Tomas is back                 |
        | 15         | takes it   |                               |

  @replay.per-sender @promised
  Rule: Each sender has a window of its own

    Example: Tomas's counters do not touch Ines's
      Given Tomas's messages have fared like this:
        | counter | the game |
        | 1000    | takes it |
      And Ines has come, and has sent nothing yet
      Then Ines's messages fare like this:
        | counter | the game |
        | 1       | takes it |
        | 1000    | takes it |
      And Tomas's messages fare like this:
        | counter | the game   |
        | 1000    | refuses it |

  @replay.new-session @promised
  Rule: A new session has a new window

    Example: Tomas rejoins, and counts from 1 again
      Given Tomas's messages have fared like this:
        | counter | the game |
        | 1000    | takes it |
      And Tomas has rejoined, and has sent nothing yet
      Then Tomas's messages fare like this:
        | counter | the game |
        | 1       | takes it |
        | 1000    | takes it |

  @replay.wrap @observed
  Rule: Counters are compared around the circle of 32 bits

    A sender must rejoin before its own counter wraps, since it would use a nonce twice.

    Example: The counter passes its highest value
      Then Tomas's messages fare like this:
        | counter    | the game   | because               |
        | 4294967295 | takes it   |                       |
        | 0          | takes it   | it is one ahead       |
        | 4294967295 | refuses it | it has taken that one |
        | 4294967294 | takes it   | it is in the window   |

    Example: Half the circle ahead is behind
      Then Tomas's messages fare like this:
        | counter    | the game   |
        | 10         | takes it   |
        | 2147483658 | refuses it |
        | 11         | takes it   |
