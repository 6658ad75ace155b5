@relay @flood
Feature: The challenges that are set aside for rejoins

  A member must be able to get back in while someone floods the relay, even with that member's own token. So a
  CONNECT with a valid token is challenged from budgets of its own.

  @reserve.own-challenges @promised
  Rule: A member has 8 challenges at once and 2 a second, for its own network and again for all others

    Scenario Outline: Eight at once and four after 2.2 s, from <place>
      Given a room of Mira and Tomas
      And Eve is on <place>
      When Eve sends CONNECTs with Tomas's token, 8 at once
      Then all of them get through
      When 2.2 s pass
      And Eve sends CONNECTs with Tomas's token, 4 at once
      Then all of them get through

      Examples: Its own network
        | place           |
        | Tomas's network |

      @networks
      Examples: The others
        | place           |
        | another network |

    Scenario Outline: A flood with Tomas's token from <place>
      Given a room of Mira and Tomas
      And Eve is on <place>
      When Eve floods the relay with CONNECTs with Tomas's token, 50 a second for 4 s
      Then they are held to 8 at once and 2 a second

      Examples: Its own network
        | place           |
        | Tomas's network |

      @networks
      Examples: The others
        | place           |
        | another network |

  @reserve.kept-apart @promised
  Rule: A flood with a member's token from another network keeps out neither its messages nor its rejoin

    @networks
    Example: Tomas speaks under the flood
      Given a room of Mira and Tomas
      And Eve is on another network
      And Eve has been flooding the relay with CONNECTs with Tomas's token, 1000 a second for 1.5 s
      When Tomas sends messages to Mira, 50 a second for 1 s
      Then all of them get through

    @networks
    Example: Tomas rejoins under the flood
      Given a room of Mira and Tomas
      And Eve is on another network
      And Eve has been flooding the relay with CONNECTs with Tomas's token, 200 a second for 1 s
      When Tomas sends CONNECTs with Tomas's token, 4 at once
      Then all of them get through
      When Tomas asks to rejoin
      Then Tomas is admitted as the same member

  @reserve.newcomers @promised
  Rule: A flood of newcomers does not keep a member from rejoining

    Example: Its own network has no challenges left
      Given a room of Mira and Tomas
      And Eve has been flooding the relay with CONNECTs, 200 a second for 1 s
      When Tomas sends CONNECTs with Tomas's token, 8 at once
      Then all of them get through

    Example: The flood has its client id, but not its token
      Given a room of Mira and Tomas
      And Eve has been flooding the relay with CONNECTs with Tomas's client id and a made-up token, 200 a second for 1 s
      When Tomas sends CONNECTs with Tomas's token, 8 at once
      Then all of them get through

    @networks @heavy
    Example: The whole relay has no challenges left
      Given a room of Mira and Tomas
      And each of 500 networks has been flooding the relay with CONNECTs, 20 a second for 1.5 s
      When Tomas sends CONNECTs with Tomas's token, 7 at once
      Then all of them get through
      When Tomas asks to rejoin
      Then Tomas is admitted as the same member

  @reserve.share @promised
  Rule: The open rooms split 1000 rejoin challenges a second, and their members' own networks another 1000

    With 1000 rooms open, a room gets one a second for other networks, and each of its eight numbers one every 8 s for
    its own. Each share is at least 8 at once, and the examples accept up to 16.

    Background:
      Given a room of Mira and Tomas
      And 999 other rooms of 1 player

    @networks @heavy
    Example: Eight at once from its own network, and another after 8 s
      When Tomas sends CONNECTs with Tomas's token, 8 at once
      Then all of them get through
      When 8.2 s pass
      And Tomas sends CONNECTs with Tomas's token, 1 at once
      Then all of them get through

    @networks @heavy
    Example: A member that floods with its own token takes only its own share
      When Tomas floods the relay with CONNECTs with Tomas's token, 10 a second for 12 s
      Then they are held to 16 at once and 1 every 8 s
      When Mira sends CONNECTs with Mira's token, 8 at once
      Then all of them get through

    @networks @heavy
    Example: A flood with every token takes only the room's share for other networks
      Given Eve is on another network
      When Eve floods the relay with CONNECTs with every member's token, 50 a second for 3 s
      Then they are held to 16 at once and 1 a second
      When Tomas sends CONNECTs with Tomas's token, 8 at once
      Then all of them get through
      When Eve sends CONNECTs with a token of another room, 8 at once
      Then all of them get through
