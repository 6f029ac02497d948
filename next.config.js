/** @type {import("next").NextConfig} */
const config = {
  agentRules: false,
  poweredByHeader: false,
  experimental: { agentUpgrade: false },
  // `npm test` runs the type checker. A first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  serverExternalPackages: ["rate-limiter-flexible"],
};

export default config;
