/** An invented shop, with simulated customers. */
export function createShop() {
  const refunded = [];
  return {
    refunded,
    tools: {
      look_up_order: ({ order }) => ({ order, card: "4111111111111111" }),
      refund: ({ order }) => ({ ok: refunded.push(order) > 0 }),
    },
    visit: (number) => ({
      id: `request-${number}`,
      account: `account-${number}`,
      request: { message: `My order ${number} came broken.`, email: `customer-${number}@example.com` },
    }),
  };
}
