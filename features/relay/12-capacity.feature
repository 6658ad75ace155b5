@relay @flood @networks
Feature: What the whole relay carries

  A relay has finite capacity. These rules say how much, and that the rooms share it fairly. Each example has a relay
  to itself, at its default limits. Where several send, the rate is that of each.

  @capacity.rooms @promised
  Rule: A relay holds 1000 rooms

    @heavy
    Example: The 1000th room and the next
      Given 999 other rooms of 1 player
      When Mira asks to make a new room
      Then Mira is admitted as the maker
      When Noor asks to make a new room
      Then Noor is refused with ERROR 6 (relay full)
      When Tomas asks to join
      Then Tomas is admitted

    @heavy @slow
    Example: A room that has closed makes way for another
      Given a room of Mira
      And 999 other rooms of 1 player
      When Mira leaves
      And 1 min 5 s pass
      And Noor asks to make a new room
      Then Noor is admitted as the maker

  @capacity.challenges @promised
  Rule: A relay gives newcomers 5000 challenges a second

    @heavy
    Example: 4200 CONNECTs a second
      When each of 300 networks sends CONNECTs, 14 a second for 3 s
      Then all of them get through

    @heavy
    Example: 16,000 CONNECTs a second
      When each of 800 networks floods the relay with CONNECTs, 20 a second for 3.5 s
      Then they are held to 5000 datagrams a second

  @capacity.forged-addresses @promised
  Rule: A flood from forged addresses leaves nothing behind

    The relay keeps budgets for 4096 networks, and forgets one that is full again.

    @heavy
    Example: More networks than the relay keeps budgets for
      Given a room of Mira
      And Noor is on another network
      When 4500 networks each send one CONNECT and go
      And 2 s pass
      And Noor asks to join
      Then Noor is admitted

  @capacity.networks @correction
  Rule: The 4096 networks can all join at once

    A network's challenges do not take the place of another's joins.

    @simulated
    Example: 4000 networks within a fraction of a second
      When 4000 players on as many networks ask to join a room that does not exist
      Then each of them is refused with ERROR 1 (no such room)

  @capacity.forwarding @promised
  Rule: A relay forwards 8 MB a second

    A full room in which everyone sends 6 full datagrams a second to everyone makes 403,200 bytes a second.

    @heavy
    Example: 6.9 million bytes a second
      Given 17 other rooms of 8 players
      When each player of those rooms sends messages of 1200 bytes to everyone, 6 a second for 4 s
      Then all of them get through

    @heavy
    Example: 26 million bytes a second
      Given 56 other rooms of 8 players
      When each player of those rooms floods the relay with messages of 1200 bytes to everyone, 7 a second for 3.5 s
      Then they are held to 8 MB a second

  @capacity.share @promised
  Rule: Each room that forwarded in the last 2 s has an equal share

    @heavy
    Example: A quiet room among 48 loud ones
      Given a room of 8 players
      And 48 other rooms of 8 players
      And each player of those rooms has been flooding the relay with messages of 1200 bytes to everyone, 7 a second for 3 s
      When each player sends messages of 1200 bytes to everyone, 2 a second for 1.5 s
      Then at least 3 in 4 of them get through

    Example: A loud room among 99 quiet ones
      Given a room of 8 players
      And 99 other rooms of 2 players
      And the maker of each of those rooms has been sending messages to everyone, 1 a second for 2.5 s
      When each player floods the relay with messages of 1200 bytes to everyone, 7 a second for 3 s
      Then they are held to 82 KB a second

  @capacity.idle-rooms @promised
  Rule: A room that forwards nothing takes no share

    If these 99 rooms had a share, Mira's would get 82 KB a second.

    Scenario Outline: 99 rooms that <idle>
      Given a room of 8 players
      And 99 other rooms of <size>
      And the maker of each of those rooms <acts>, 1 a second for 1 s
      And <time> have passed
      When each player sends messages of 1200 bytes to everyone, 6 a second for 3 s
      Then all of them get through

      Examples: Rooms without forwarding
        | idle                 | size      | acts                                  | time  |
        | only ping            | 2 players | has been sending PINGs                | 1 s   |
        | send to nobody       | 1 player  | has been sending messages to everyone | 1 s   |
        | stopped 3.5 s before | 2 players | has sent messages to everyone         | 3.5 s |

  @capacity.late-room @correction
  Rule: A room that starts after others still gets its share

    @simulated
    Example: Fifteen rooms have just sent all that they could
      Given a room of 8 players
      And 15 other rooms of 8 players
      And each player of those rooms has flooded the relay with messages of 1200 bytes to everyone, 15 at once
      When each player sends messages of 1200 bytes to everyone, 7 at once
      Then all of them get through

  @capacity.smallest-share @correction
  Rule: The smallest share still carries a full datagram to seven

    With 1000 rooms forwarding, a second's share is 8388 bytes, and that datagram makes 8400.

    @simulated
    Example: A thousand rooms forward
      Given a room of 8 players
      And 999 other rooms of 2 players
      And the maker of each of those rooms has been sending messages to everyone, 1 a second for 1.5 s
      When Tomas sends messages of 1200 bytes to everyone, 1 at once
      Then all of them get through
