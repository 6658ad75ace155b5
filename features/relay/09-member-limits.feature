@relay @flood
Feature: What one member may send

  A limit has two sides. Traffic a little under the rate must all get through. A flood must be held to the rate, after
  a burst of any size up to 5 s of that rate. A KB has 1024 bytes here, and the traffic under a limit also fits a
  relay that counts 1000, adds the UDP and IP headers, and looks at every single second.

  @member.datagrams @promised
  Rule: A member may send 200 datagrams a second

    Scenario Outline: 180 <what> a second
      Given a room of Mira and Tomas
      When Tomas sends <what>, 180 a second for 10 s
      Then all of them get through

      Examples: Whatever the type
        | what             |
        | messages to Mira |
        | PINGs            |

    Scenario Outline: 500 <what> a second
      Given a room of Mira and Tomas
      When Tomas floods the relay with <what>, 500 a second for 10 s
      Then they are held to 200 datagrams a second

      Examples: Whatever the type
        | what             |
        | messages to Mira |
        | PINGs            |

    Example: The limit lifts when the flood ends
      Given a room of Mira and Tomas
      And Tomas has flooded the relay with PINGs, 1000 a second for 2 s
      And 5 s have passed
      When Tomas sends messages to Mira, 100 a second for 1 s
      Then all of them get through

    Example: A quiet time saves up no larger burst
      Given a room of Mira and Tomas
      And 10 s have passed
      When Tomas floods the relay with PINGs, 1000 a second for 2.5 s
      Then they are held to 200 datagrams a second

    @slow
    Example: Over a minute, the burst hides little
      Given a room of Mira and Tomas
      When Tomas floods the relay with PINGs, 300 a second for 1 min
      Then they are held to 200 datagrams a second

  @member.bytes @promised
  Rule: A member may send 64 KB a second

    Example: 57,600 bytes a second
      Given a room of Mira and Tomas
      When Tomas sends messages of 1200 bytes to Mira, 48 a second for 10 s
      Then all of them get through

    Example: 180,000 bytes a second
      Given a room of Mira and Tomas
      When Tomas floods the relay with messages of 1200 bytes to Mira, 150 a second for 10 s
      Then they are held to 64 KB a second

    Example: A quiet time saves up no more bytes
      Given a room of Mira and Tomas
      And 10 s have passed
      When Tomas floods the relay with messages of 1200 bytes to Mira, 180 a second for 4 s
      Then they are held to 64 KB a second

    @slow
    Example: 96,000 bytes a second for a minute
      Given a room of Mira and Tomas
      When Tomas floods the relay with messages of 1200 bytes to Mira, 80 a second for 1 min
      Then they are held to 64 KB a second

  @member.copies @promised
  Rule: A datagram forwarded to seven counts seven times

    Its bytes do. Whether it is also seven of the 200 datagrams is left to the relay.

    Example: Seven copies make 50,400 bytes a second
      Given a room of 8 players
      When Tomas sends messages of 1200 bytes to everyone, 6 a second for 10 s
      Then all of them get through

    Example: Seven copies make 168,000 bytes a second
      Given a room of 8 players
      When Tomas floods the relay with messages of 1200 bytes to everyone, 20 a second for 10 s
      Then they are held to 64 KB a second

    Example: One copy counts once, however full the room
      Given a room of 8 players
      When Tomas sends messages of 1200 bytes to Mira, 48 a second for 3 s
      Then all of them get through

    Example: A message for everyone counts once in a room of two
      Given a room of Mira and Tomas
      When Tomas sends messages of 1200 bytes to everyone, 48 a second for 3 s
      Then all of them get through

    @slow
    Example: Seven copies make 100,800 bytes a second for a minute
      Given a room of 8 players
      When Tomas floods the relay with messages of 1200 bytes to everyone, 12 a second for 1 min
      Then they are held to 64 KB a second

  @member.own-budget @promised
  Rule: One member's flood costs the others nothing

    Example: Ines speaks while Tomas floods from the same house
      Given a room of Mira and Tomas
      And Ines is at Tomas's IP address
      And Ines has joined
      And Tomas has been flooding the relay with messages of 600 bytes to Mira, 500 a second for 3 s
      When Ines sends messages of 600 bytes to everyone, 20 a second for 1 s
      Then all of them get through

  @member.forgeries @promised
  Rule: Datagrams with a wrong tag cost a member nothing

    A stranger can forge a member's address and read the room id off any datagram. Only the tag tells them apart.

    Example: Tomas speaks under a flood in his name
      Given a room of Mira and Tomas
      And Tomas has been flooding the relay with PINGs with a wrong tag, 1000 a second for 1.5 s
      When Tomas sends messages to Mira, 50 a second for 1 s
      Then all of them get through

  @member.repeats @promised
  Rule: A repeated CONNECT is no way around a member's limit

    Each draws a JOINED of up to three times its size.

    Example: A repeat refills no budget
      Given a room of Mira and Tomas
      And Tomas keeps sending repeats of the CONNECT that admitted him, 4 a second
      When Tomas floods the relay with PINGs, 1000 a second for 2.5 s
      Then they are held to 200 datagrams a second

    Example: A thousand repeats a second
      Given a room of Mira and Tomas
      When Tomas floods the relay with repeats of the CONNECT that admitted him, 1000 a second for 4 s
      Then they are held to 200 datagrams a second

  @member.repeats-apart @correction
  Rule: Repeated CONNECTs cost a member none of its datagrams

    Anyone who recorded the CONNECT can send it again from the member's address.

    Example: Tomas speaks under a flood of his own CONNECT
      Given a room of Mira and Tomas
      And Tomas has been flooding the relay with repeats of the CONNECT that admitted him, 500 a second for 2 s
      When Tomas sends messages to Mira, 50 a second for 1 s
      Then all of them get through

  @member.over-limit @correction
  Rule: A member over its limit still gets its limit

    64 KB allow 7.8 full datagrams a second to seven receivers. One that is refused costs no bytes.

    Example: Ten times too many broadcasts
      Given a room of 8 players
      When Tomas floods the relay with messages of 1200 bytes to everyone, 80 a second for 3 s
      Then at least 6 of the last second's get through
