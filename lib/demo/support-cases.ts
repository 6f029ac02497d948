/** Invented support requests for an invented shop. `{order}` and `{item}` are filled in for each conversation. */
export type SupportCase = {
  topic: "refunds" | "delivery" | "account";
  questions: string[];
  policy: { title: string; text: string };
  tool?: string;
  /** From worst to best: wrong, vague, correct, correct and helpful. */
  answers: [string, string, string, string];
};

export const ITEMS = [
  "rain jacket",
  "desk lamp",
  "espresso grinder",
  "pair of trail shoes",
  "wool blanket",
  "camping stove",
  "monitor arm",
];

export const SUPPORT_CASES: SupportCase[] = [
  {
    topic: "refunds",
    questions: [
      "The {item} from order {order} isn't what I expected. It came 12 days ago, can I still send it back?",
      "hi, want to return the {item} I got about two weeks ago (order {order}). do I have to pay for postage?",
    ],
    policy: {
      title: "Returns",
      text: "Unused items can be returned within 30 days of delivery. Return labels are free. Refunds reach the original payment method within 5 working days of the parcel arriving.",
    },
    tool: "look_up_order",
    answers: [
      "I'm sorry, but returns are only accepted within 7 days of delivery, so order {order} no longer qualifies. You may be able to resell the {item} privately.",
      "Thank you so much for reaching out, and I'm sorry to hear that the {item} wasn't right for you. We do have a returns policy, and in many cases items can be sent back. Please have a look at the returns section of our help centre, where you will find all of the details, and don't hesitate to get in touch again if there is anything else at all that I can do.",
      "Yes, order {order} is inside the 30-day return window, and the return label is free.",
      "Yes, you can return the {item}: order {order} is well inside the 30-day window.\n\n1. Open **Orders → {order} → Return**.\n2. Print the label. It's free.\n3. Drop the parcel at any post office.\n\nThe refund reaches your original payment method within 5 working days of it arriving.",
    ],
  },
  {
    topic: "refunds",
    questions: [
      "I've been charged twice for order {order}. Same amount, same day. Please fix this.",
      "My bank shows two payments for one {item}?? Order is {order}.",
    ],
    policy: {
      title: "Duplicate charges",
      text: "A second entry marked pending is an authorisation hold and drops off within 3 working days. If both entries have settled, billing refunds one on request.",
    },
    tool: "list_payments",
    answers: [
      "You must have placed the order twice. Once the second {item} arrives, you can return it for a refund.",
      "I completely understand how worrying it is to see an unexpected charge, and I want to assure you that we take billing very seriously. Payments can sometimes appear in different ways depending on your bank. I would suggest keeping an eye on your statement and perhaps contacting your bank for more information.",
      "We took one payment for order {order}. The second entry is a hold and should disappear within 3 working days.",
      "I checked order {order}, and we took **one** payment. The second entry is an authorisation hold: your bank should show it as *pending*, and it drops off within 3 working days.\n\nIf both entries are still there after that, reply here and billing will refund one straight away.",
    ],
  },
  {
    topic: "delivery",
    questions: [
      "Tracking for {order} says delivered but there's nothing here. I was home all day.",
      "Where is my {item}? The app says it was delivered yesterday. Order {order}.",
    ],
    policy: {
      title: "Missing parcels",
      text: "Carriers sometimes mark a parcel delivered early. If it has not appeared 48 hours after the delivery scan, we send a replacement or refund, as the customer prefers.",
    },
    tool: "track_parcel",
    answers: [
      "Our records show that order {order} was delivered, so unfortunately there is nothing more we can do. Please take it up with the carrier.",
      "Oh no, I'm really sorry that your {item} hasn't turned up! That must be very frustrating. Parcels do occasionally go astray, and there can be all sorts of reasons for that. Hopefully it will arrive soon, and we truly appreciate your patience in the meantime.",
      "Carriers sometimes scan parcels early. If order {order} hasn't arrived 48 hours after the scan, we'll replace or refund it.",
      "Sorry about that. Carriers sometimes scan a parcel before it's dropped off, so it's worth checking with neighbours and any parcel box.\n\nIf the {item} hasn't appeared **48 hours after the scan**, reply here and choose a replacement or a full refund. You won't need to contact the carrier.",
    ],
  },
  {
    topic: "delivery",
    questions: [
      "I just noticed order {order} is going to my old address. Can you change it?",
      "Moved last week and forgot to update my details. The {item} hasn't shipped yet, is it too late?",
    ],
    policy: {
      title: "Changing an address",
      text: "The delivery address can be changed until the order is packed. After that, the customer can redirect the parcel through the carrier's tracking link.",
    },
    tool: "look_up_order",
    answers: [
      "Addresses can't be changed once an order is placed. You'll need to cancel order {order} and pay the cancellation fee.",
      "Congratulations on the move! Keeping your details up to date is always a good idea, and you can manage many of your preferences from your account. Depending on the status of your order, changes may or may not be possible.",
      "Order {order} isn't packed yet, so you can still change the address on the order page.",
      "You're in time: order {order} isn't packed yet.\n\n- Go to **Orders → {order} → Change address**.\n- Tick *Make this my default*, so that it doesn't happen again.\n\nIf it gets packed first, the tracking link will let you redirect the parcel.",
    ],
  },
  {
    topic: "delivery",
    questions: [
      "I need the {item} by Friday for a birthday. What are my shipping options?",
      "How much is faster delivery, and how much faster is it really? Looking at the {item}.",
    ],
    policy: {
      title: "Shipping options",
      text: "Standard: 3 to 5 working days, free. Express: 2 working days, $6. Next day: order by 14:00, $12.",
    },
    answers: [
      "All of our orders arrive the next day for free, so the {item} will be with you tomorrow.",
      "Great question! We offer a range of delivery options to suit different needs and budgets, from economical to speedy. You will be able to see everything that is available for your {item} when you get to the checkout.",
      "Standard is free and takes 3 to 5 working days, express is $6 for 2 days, and next day is $12.",
      "Here are the options for the {item}:\n\n| Option | Arrives | Price |\n|---|---|---|\n| Standard | 3 to 5 working days | Free |\n| Express | 2 working days | $6 |\n| Next day | Tomorrow, if ordered by 14:00 | $12 |\n\nIf you have a date to meet, express is the cheapest one that doesn't leave it to chance.",
    ],
  },
  {
    topic: "account",
    questions: [
      "Lost my phone and now I can't get past the 2FA screen. I need to check on order {order}.",
      "New phone, authenticator codes are gone, locked out. Help?",
    ],
    policy: {
      title: "Two-step sign-in",
      text: "Customers can sign in with a recovery code. Without one, they verify by email and access is restored after a 24-hour hold. Agents never ask for passwords.",
    },
    answers: [
      "No problem. Send me your password and the last code you remember, and I'll switch two-step sign-in off for you.",
      "I'm sorry that you're having trouble signing in. Two-step sign-in is an important feature that helps to keep your account safe and secure. There are a few things that could be going on here, so I'd recommend trying again later or using a different browser.",
      "Use one of your recovery codes, or verify by email and you'll be back in after 24 hours.",
      "There are two ways back in:\n\n1. **With a recovery code:** choose *Try another way* on the sign-in screen. This works at once.\n2. **Without one:** choose *Verify by email*. Access is restored after a 24-hour security hold.\n\nWe'll never ask for your password, so please don't send it here.",
    ],
  },
  {
    topic: "account",
    questions: [
      "Please cancel my membership. Will I lose the rest of the month I already paid for?",
      "I only signed up for membership to get the {item} shipped free. How do I stop it renewing?",
    ],
    policy: {
      title: "Membership",
      text: "Membership can be cancelled at any time under Account → Membership. Benefits continue to the end of the paid period. There is no fee.",
    },
    tool: "look_up_membership",
    answers: [
      "Memberships run for a minimum of twelve months, and cancelling early costs $25.",
      "We'd be so sad to see you go! Membership comes with lots of great benefits, including free delivery and early access to sales, and most of our members find that it pays for itself. Is there anything that I can do to change your mind today?",
      "You can cancel under Account → Membership. Your benefits last until the end of the paid period.",
      "Go to **Account → Membership → Cancel**. There's no fee, you won't be charged again, and you keep every benefit until the end of the period you've paid for.\n\nYou'll get a confirmation by email.",
    ],
  },
  {
    topic: "refunds",
    questions: [
      "The {item} arrived with a big dent in the box and it's damaged inside. Order {order}.",
      "Opened order {order} this morning and the {item} is damaged. It was meant to be a gift.",
    ],
    policy: {
      title: "Damaged items",
      text: "With a photo of the damage, we send a replacement by express or give a full refund. The damaged item need not be returned.",
    },
    tool: "look_up_order",
    answers: [
      "Please post the {item} back at your own expense. Once we've inspected it, we'll decide whether to offer store credit.",
      "I'm so very sorry to hear this. It certainly isn't the standard that we aim for, and I will make sure that your feedback is passed on to the relevant team so that we can do better in future. Thank you for letting us know.",
      "Sorry about that. Send a photo of the damage and we'll replace or refund order {order}.",
      "I'm sorry, that's a rotten thing to unbox. Reply with **one photo of the damage** and tell me which you'd like:\n\n- a new {item} by express, at no charge, or\n- a full refund of order {order}.\n\nThere's no need to send the damaged one back.",
    ],
  },
];
